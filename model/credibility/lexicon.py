"""Our own lists (model-written) of the closed word classes that mark an article's style, as base forms."""

from model.particulars import word_set

WORD_CLASSES = {
    # Verbs that put a statement forward and leave its truth open.
    "assertive": word_set(
        """acknowledge admit affirm agree allege answer argue assert assume assure believe calculate certify
        charge claim conclude contend decide declare deduce emphasize estimate expect explain fancy figure
        guarantee guess hint hope hypothesize imagine imply indicate insist maintain mention observe predict
        presume prophesy reckon remark reply report say seem speculate state stress suggest suppose surmise
        suspect swear testify theorize think verify vow write"""
    ),
    # Verbs that take what follows for granted.
    "factive": word_set(
        """amuse aware bother care deplore discover forget glad grasp ignore know learn matter note notice
        observe odd perceive realize recall recognize regret remember resent reveal see sorry strange
        surprise understand"""
    ),
    "hedge": word_set(
        """about allegedly almost apparent apparently appear approximately arguably around assume broadly
        could doubt doubtful essentially estimate fairly feel frequently generally guess indicate largely
        likely mainly may maybe might mostly often ought partly perhaps plausible possible possibly
        presumably probable probably purportedly quite rather relatively reportedly roughly seem seemingly
        should sometimes somewhat suggest suppose supposedly suspect tend typical typically uncertain
        unclear unconfirmed unlikely unverified usually would"""
    ),
    # Verbs that tell whether what follows happened.
    "implicative": word_set(
        """allow attempt avoid bother care cause choose compel condescend dare decline enable fail force
        forget get happen hesitate let manage neglect prevent proceed refrain refuse remember succeed
        venture"""
    ),
    "report": word_set(
        """accuse acknowledge add admit advise agree allege announce answer argue ask assert assure blame
        boast caution charge cite claim comment complain concede conclude confess confirm contend criticize
        declare demand deny describe disagree disclose discuss dismiss dispute emphasize explain find
        highlight imply inform insist maintain mention note object observe predict proclaim promise propose
        protest question quote recommend recount refute reject remark remind repeat reply report respond
        reveal say show state stress suggest tell testify threaten tweet urge warn wonder write"""
    ),
    "discourse": word_set(
        """accordingly although because besides but consequently furthermore hence however indeed instead
        meanwhile moreover nevertheless nonetheless otherwise therefore though thus whereas yet"""
    ),
}

IRREGULAR = {
    "chose": "choose", "chosen": "choose", "felt": "feel", "forgot": "forget", "forgotten": "forget",
    "found": "find", "got": "get", "knew": "know", "known": "know", "said": "say", "saw": "see",
    "seen": "see", "shown": "show", "swore": "swear", "thought": "think", "told": "tell",
    "understood": "understand", "written": "write", "wrote": "write",
}  # fmt: skip
"""Forms of the listed verbs that a stemmer can't reach."""
