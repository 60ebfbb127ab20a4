"""The words in which publishers rate claims, by verdict: English first, then other languages.

Letter case, accents and punctuation don't count. A word that rates something else than a claim's truth
("Promise Kept", "Full Flop", a bare number) is left out on purpose.
"""

from model.records import Verdict

WORDS = {
    Verdict.TRUE: """
        true, truth, correct, accurate, fact, facts, factual, verified, confirmed, legit, real, genuine,
        authentic, correct attribution, correctly attributed, authorship confirmed, confirmed authorship,
        geppetto checkmark, the geppetto checkmark, checks out, no baloney, green light, not a hoax,
        right, verdadero, verdadera, cierto, verdadeiro, verdade, comprovado, vrai, vero, wahr, richtig, stimmt,
        waar, klopt, sant, helt sant, sandt, totta, prawda, pravda, istina, tocno, adevarat, igaz, doğru,
        e vërtetë, benar, totoo, правда, шындық, вярно, αληθές, სიმართლე, صحيح, درست, נכון, सच, सही, सत्य,
        সত্য, 正確, 正确, 사실, จริง, đúng
    """,
    Verdict.MOSTLY_TRUE: """
        true but, correct but, one pinocchio, 1 pinocchio, a little baloney, close to the mark, understated,
        correct with consideration, accurate with consideration, in the ballpark, a fair call, fair call,
        verdadero pero, verdad a grandes rasgos, verdadeiro mas, ta certo mas perai, c'eri quasi,
        skoro istina, მეტწილად სიმართლე, 대체로 사실
    """,
    Verdict.MIXED: """
        mixed, mix, mixture, mixture of fact and fiction, half truth, in between, misleading,
        misleads, missing context, needs context, needs more context, lacks context, lacking context,
        requires context, out of context, no context, misplaced context, misplaced, decontextualized,
        decontextualised, exaggerated, exaggerates, exaggeration, overstated, overblown, oversimplified,
        a stretch, spin, spins the facts, cherry picks, cherry picked, cherry picking, selective, distorted,
        distorts the facts, distortion, deceptive, imprecise, not the whole story, more to the story,
        not quite, outdated, out of date, no longer true, previously truth, once truth, was truth,
        two pinocchios, 2 pinocchios, some baloney, yellow light, misrepresented, misrepresents the record,
        mixture of true and false, insufficient context, old and misleading, halbrichtig,
        sous-estimé, engañoso, engañosa, enganoso, enganosa, enganador, exagerado, distorcido, impreciso, subestimado,
        contraditório, descontextualizado, sem contexto, fora de contexto, falta contexto, sin contexto,
        fuera de contexto, verdad a medias, media verdad, não é bem assim, trompeur, trompeuse, exagéré,
        contexte manquant, manque de contexte, hors contexte, imprécis, nì, fuorviante, fuori contesto,
        contesto mancante, irreführend, fehlender kontext, misleidend, manipulacja, brak kontekstu,
        zavádějící, poluistina, trunchiat, karma, yanıltıcı, sesat, menyesatkan, манипуляция, маніпуляція,
        полуправда, напівправда, жартылай шындық, заблуждение, ნახევრად სიმართლე, ფაქტებით მანიპულირება,
        რიცხვებით მანიპულირება, مضلل, انتقائي, إثارة, گمراه‌کننده, نیمه‌درست, भ्रामक, বিভ্রান্তিকর, 部分錯誤,
        部分错误, 誤導, 误导, ミスリード, 절반의 사실
    """,
    Verdict.MOSTLY_FALSE: """
        barely true, barelytrue, three pinocchios, 3 pinocchios, a lot of baloney, flawed reasoning, flawed,
        pinocchio andante, skoro neistina, me kos, მეტწილად მცდარი, 대체로 사실 아님
    """,
    Verdict.FALSE: """
        false, untrue, incorrect, inaccurate, wrong, fake, faked, hoax, fiction, fictional, bogus, lie, myth,
        fabricated, fabrication, made up, debunked, busted, rubbish, a load of rubbish, nonsense, farcical,
        pants on fire, pants fire, four pinocchios, 4 pinocchios, bottomless pinocchio, full of baloney,
        red light, huckster propaganda, ffs, misinformation, disinformation, scam, scams, phishing, fraud,
        legend, urban legend, lost legend, satire, satirical, statirical, parody, labeled satire,
        labelled satire, originated as satire, miscaptioned, misattributed, incorrect attribution,
        incorrectly attributed, inaccurate attribution, incorrect authorship, incorrect author, altered,
        doctored, manipulated, edited, photoshopped, staged, deepfake, ai generated, impostor, imposter,
        false context, false connection, wrong context, did not happen, never happened, pantsfire, kratke noge,
        falso, falsa, bulo, mentira, sátira, montaje, montagem, boato, errado, blefe, pimenta na língua, faux,
        fausse, infox, intox, bufala, notizia falsa, panzana pazzesca, falsch, frei erfunden, manipuliert,
        stimmt nicht, onwaar, niet waar, nep, feil, helt feil, falsk, falskt, fałsz, nieprawda, nepravda,
        neistina, netocno, lažna vest, fals, hamis, yanlış, rrenë, rrenë e kryptë,
        keliru, salah, hoaks, palsu,
        hindi totoo, ложь, фейк, неправда, брехня, дезинформация, жалған, невярно, ψευδές, ტყუილი, მცდარი,
        زائف, خطأ, كاذب, مفبرك, ساخر, خرافة, نادرست, شاخ‌دار, לא נכון, झूठ, गलत, ग़लत, फर्जी, फ़र्ज़ी, फेक,
        असत्य, মিথ্যা, ভুয়া, 錯誤, 错误, 誤り, 거짓, 전혀 사실 아님, ปลอม, sai
    """,
    Verdict.UNPROVEN: """
        unproven, unproved, unsupported, unsubstantiated, unverified, unverifiable, unconfirmed, unfounded,
        baseless, no evidence, no proof, no basis, lacks evidence, insufficient evidence, not enough evidence,
        not proven, not supported, not verified, not confirmed, undetermined, inconclusive, unclear, unknown,
        uncertain, uncheckable, unobservable, disputed, debatable, doubtful, dubious, questionable,
        too early to say, research in progress, under investigation, investigation pending,
        pending investigation, sin evidencia, sin pruebas, insostenible, inchequeable, discutible,
        indemostrable, insustentável, discutível, sem provas, impossível provar, ainda é cedo para dizer,
        infondé, non prouvé, invérifiable, sans preuve, senza prove, controverso, unbelegt, onbewezen,
        unconfirmed attribution, ikke sikkert, imposibil de verificat, nije dokazano, kanıt yok,
        niet te checken, nieweryfikowalne, neověřitelné, sonuçlandırılamadı, tidak terbukti, مشكوك فيه,
        غیرقابل اثبات, 證據不足, 根拠不明
    """,
}

# Words that grade the rating beside them.
WHOLLY = """
    totally, completely, entirely, absolutely, utterly, plain, plainly, simply, just, very, highly, clearly,
    demonstrably, really,
    ridiculously, flat out, also, still, indeed, a, an, reported as, reported to be, reported,
    totalmente, completamente, faktisk, völlig
"""
MOSTLY = """
    mostly, largely, mainly, broadly, generally, almost, nearly, essentially, probably, likely, probable,
    mayormente, mayoritariamente, casi, majoritariamente, plutôt, größtenteils, überwiegend, grotendeels,
    çoğunlukla, globalement, meist
"""
PARTLY = """
    partly, partially, half, somewhat, slightly, parcialmente, partiellement, en partie, parzialmente,
    teilweise, teils, deels, delvis, częściowy, częściowa, częściowo, kısmen, sebagian, pjesërisht, частично,
    parțial
"""
# Nouns that may follow a rating: "Fake news", "Altered photo".
THINGS = """
    news, claim, claims, content, information, headline, photo, photos, image, picture, video, audio, media,
    text, quote, story, message, messages, report, reports, warning, recommendations, scam, post,
    advertisement, caption
"""
