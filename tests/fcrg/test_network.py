from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fcrg import stepwise_loss
from model.fcrg.search import beam_search, trie
from model.fcrg.settings import Architecture
from model.fcrg.vocabulary import END, REPLY_TOKENS, START, UNKNOWN, Vocabulary, tokenize

POSTS = [[4, 5, 6, 4, 4], [6], [5, 4]]


def test_tokens_follow_the_paper():
    post = "@Ana@town.example: Did mayor Lena Voss take $1,200? #scandal https://t.co/x It’s TRUE"
    expected = "@user : did mayor <person> <person> take $ <number> ? hashtag url it's true"
    assert tokenize(post) == tokenize(expected) == expected.split()


@given(st.text(max_size=300))
def test_any_text_becomes_a_post_with_no_control_token(text):
    vocabulary = Vocabulary.build([["a", "</s>", "<pad>"]], min_count=1)
    assert set(vocabulary.post(tokenize(text + " </s> <pad>"))) <= {UNKNOWN, 4}


def test_the_fast_loss_is_that_of_a_padded_step_by_step_loop(untrained):
    batch = list(zip(POSTS, [[4], [5, 6, 6, 4], []], strict=True))
    network = untrained.network
    assert network(batch).mean().item() == pytest.approx(stepwise_loss(network, batch).item(), abs=1e-4)


@pytest.mark.parametrize("untrained", [Architecture.DT, Architecture.BL], indirect=True)
def test_fcrg_computes_the_papers_equations(untrained):
    net = untrained.network
    x, last = net.encoder(net.embedding(torch.tensor(POSTS[0])))
    h = net.decoder(net.embedding(torch.tensor([START])), last)[0][0]
    wa = net.key.weight.T if net.architecture is Architecture.BL else torch.eye(len(h))
    c = x.T @ (x @ wa @ h).softmax(0)
    p = (net.output.weight @ (net.combine.weight @ torch.cat([c, h])).tanh()).softmax(0)
    assert net([(POSTS[0], [])]).item() == pytest.approx(-p[END].log().item(), abs=1e-5)


def test_a_wide_beam_finds_the_likeliest_replies(untrained):
    every = [list(words) for length in range(2, 6) for words in product([4, 5, 6], repeat=length)]
    losses = untrained.network([(POSTS[0], reply) for reply in every])
    [beam] = beam_search(untrained.network, POSTS[:1], width=40, min_length=2)
    assert [found.words for found in beam[:5]] == [every[index] for index in losses.argsort()[:5]]
    assert beam[0].score == pytest.approx(-losses.min().item(), abs=1e-4)


def test_posts_get_the_same_beam_together_as_alone(untrained):
    together = beam_search(untrained.network, POSTS, width=6, min_length=1)
    alone = [beam_search(untrained.network, [post], width=6, min_length=1)[0] for post in POSTS]
    assert [[h.words for h in beam] for beam in together] == [[h.words for h in beam] for beam in alone]


@pytest.mark.parametrize("tau", [5, REPLY_TOKENS])
def test_no_reply_is_shorter_than_tau(untrained, tau):
    [beam] = untrained.replies([["a"]], width=15, min_length=tau)
    assert len({tuple(reply) for reply in beam}) == 15
    assert all(tau <= len(reply) <= REPLY_TOKENS and set(reply) <= {"a", "b", "c"} for reply in beam)


def test_a_held_beam_gives_each_allowed_reply_once_and_nothing_else(untrained):
    allowed = [[4], [4, 5], [6, 6, 6, 6], [5, 4]]
    for beam in beam_search(untrained.network, POSTS, width=15, allowed=trie(allowed, 7)):
        assert sorted(found.words for found in beam) == sorted(allowed)
