"""Classes of wording that promise, ask, propose or settle. The model learns what each is worth."""

import re
from collections.abc import Iterable

from gistmill_engine.insights.minutes.dates import WHEN

FUTURE = r"(?:'ll| will| shall|(?:'m|'re|'s| am| are| is) (?:going to|gonna))"
WORK = """
    add amend analyse analyze announce archive arrange ask assign book brief bring build buy call
    cancel chase check circulate clean collect compile complete confirm contact coordinate cover
    create deliver deploy design dig distribute document draft draw email escalate file finalise
    finalize find finish fix follow forward get handle implement inform install investigate invite
    issue look loop mail merge message migrate negotiate notify obtain open order organise organize
    own patch pay phone ping post prepare present print process produce provide publish pull push
    put raise reach rebook redo refund register remind rename renew reply report rerun research
    reserve review revise rewrite ring run schedule send set share sign sort speak submit take talk
    tell test train translate update upload verify work write
    adjust approve attach benchmark change close collaborate compare convert copy correct debug
    delete develop discuss edit estimate evaluate examine experiment explore export fill gather
    hire import include incorporate insert integrate interview measure meet monitor move pick plan
    proofread purchase rebase record refactor release remove repair replace request respond return
    revert roll search ship study summarise summarize specify sync text transfer triage visit
""".split()
VERB = f"(?:{'|'.join(WORK)})"
# These are work only where a person takes them on: "I'll do the slides", but "it will do".
LIGHT = "do make try give go have keep start continue come read help let".split()
ANY_VERB = f"(?:{'|'.join(WORK + LIGHT)})"
OFFERING = r"(?:do you want me to|would you like me to|shall i|should i)"
_CUES = {
    "promise": rf"\bi{FUTURE}\b|\bi (?:can|(?:need|have|plan|got) to|gotta|should|owe)\b(?!')"
    r"|\blet me\b|^today:? (?:will|i(?:'m| am) \w+ing)\b"
    rf"|^(?:will|happy to) (?:{VERB}|do)\b|\b{OFFERING}\b",
    "taken": r"\bwill do\b|(?:^|i'm )on it\b|\bleave (?:it|that) (?:with|to) me|consider it done"
    r"|\byou'll have (?:it|them)\b"
    r"|\bi'll (?:take care of|handle|deal with|see to) (?:it|th[ia][st])",
    "assign": r"\b(?:responsible for|volunteered|in charge of|assigned to|(?:asked|directed) to)\b",
    "request": r"\b(?:can|could|would|will) (?:you|someone|somebody|everyone)\b|\b(?:please|pls"
    r"|(?:need|like|want|ask) (?:you(?: guys| two| all| both)?|everyone|everybody) to"
    r"|make sure|remember to|don't forget|are you able|who can)\b"
    r"|\bevery(?:one|body) (?:needs|must|should)",
    "direct": rf"\byou(?: two| both| all| guys)?(?:{FUTURE}(?! (?:see|get|find|have|never|notice))"
    rf"|(?: need to| have to|(?:'re| are) supposed to| should| gotta) {ANY_VERB}\b"
    r"| (?:can |could )?(?:maybe )?(?:(?:work|look) (?:on|in)|find out|come up))",
    "later": r"\b(?:next (?:meeting|time|call|step)|after (?:the|this) (?:meeting|call)"
    r"|in the meantime|action (?:item|point)|follow(?:ing)? up|get back to|report back)",
    "working": r"\b(?:work(?:ing)? (?:on|together)|look(?:ing)? into|find out|come up with)\b",
    "propose": r"\blet's\b|\b(?:shall|should|can|could|why don't) we\b|\bhow about\b"
    r"|\bi(?:'d)? (?:suggest|propose|move|recommend|vote|say)\b|\bwe should\b|\bmy proposal\b",
    "plan": rf"\bwe{FUTURE}\b|\bwe won't\b|\bwe(?:'re| are) (?:not|no longer) \w+ing\b"
    r"|\bthe plan is\b|\bfrom now on\b|\bgoing forward\b",
    "doing": r"\bwe(?:'re| are) (?:also |now )?(?!going to)\w+ing\b",
    "need": r"\bwe (?:(?:also|still) )?(?:need|have to|gotta|must)\b"
    r"|\bsome(?:one|body) (?:has|needs|should|must)\b|^who(?:(?:'s| is) \w+ing| will| wants to)\b",
    "settled": r"\b(?:decided|decision|agreed|we agree|approv(?:ed?|ing)|settled|consensus|resolved"
    r"|adopted|rejected|chosen?|picked|signed off|confirmed|carrie[sd]|final (?:call|answer)"
    r"|green light|voted|opted|turned down|conclusion|a go|made the call|motion passe[sd]"
    r"|is set for)\b|it is\.$",
    "choice": r"\b(?:go(?:ing)? (?:with|for|ahead)|stick(?:ing)? (?:with|to)|stays?|us(?:e|ing)"
    r"|(?:keep|dropp?|switch|cutt?|skipp?|hold|launch|shipp?)(?:ing)?|(?:hir|rais|replac)(?:e|ing)"
    r"|lock|freeze|cap|pause|pick|adopt|extend|limit|split|disable|remove|offer|renew|default"
    r"|aim for|target|set|stop|reduce|increase|lower|charge|accept|prioriti[sz]e|focus on)\b",
    "moved": r"\b(?:postpon|defer|reschedul|delay)\w+|\b(?:mov|push|slip|shift|chang|bring)\w*"
    r"(?: [\w'-]+){0,4} (?:to|back|forward)\b|\b(?:is|are) now\b|\bnew (?:date|deadline|plan)\b",
    "dropped": r"\b(?:cancel+(?:ed|ing)|scrap+(?:ed|ing)?|call(?:ed|ing)? off|is off|hold off"
    r"|(?:can't|cannot|won't|not going to) (?:use|go with)|no longer|not going (?:ahead|with)"
    r"|no need|abandon\w*|shelv\w+|withdr[ae]w\w*|rescind\w*)\b"
    rf"|(?:^|, |please |you )(?:don't|do not) (?:need to |have to )?(?:{VERB}|bother)\b",
    "reversal": r"\b(?:scratch th(?:at|e)|change of plans?"
    r"|chang\w+ (?:my|our) minds?|second thoughts?"
    r"|after all|revers(?:e|ed|ing)|overrul\w+|never mind|forget (?:that|what|about|the)"
    r"|(?:ignore|disregard) (?:my|that|what)|take that back|supersed\w+|correction"
    r"|(?:go|going|switch\w*) back to|instead(?! of))\b",
    "contrast": r"\b(?:instead of|rather than|actually)\b|, not\b",
    "hedge": r"\b(?:maybe|might|perhaps|probably|possibly|if|whether|not sure|wonder|hope\w*|guess"
    r"|would|could(?! you)|don't know|one option|leaning|unless|depends)\b",
    "open": r"(?:n't|\b(?:not|no|nothing|never|to|before|once|until))(?: \w+){0,2} "
    r"(?:decided?|decision|agreed?|approved?|consensus|final|settled)\b|\byet\b"
    r"|\b(?:get|reach|seek) consensus|\blet's (?:say|suppose|assume)",
    "procedure": r"\b(?:screen|slides?\b(?! ready| by)|agenda|hear me|mute|move on"
    r"|get (?:started|going)"
    r"|start with|wrap up|recap|hand over|walk you|show you|tell you|explain|next (?:item|topic)"
    r"|be (?:honest|quick|brief|late|back|away|off|out|there|on|in|at)|see|think|say|a break"
    r"|drop off|let (?:me|us) know|point out|attached|feel free|hesitate|note that|come back to"
    r"|keep (?:it|this) (?:quick|short|brief)|adjourn\w*|next slide|repeat that|lunch break)\b",
    "past": r"\b(?:yesterday|already|last (?:week|month|year|time)|ago|was|were|did)\b",
    "work": rf"\b{VERB}\b",
    "question": r"\?\W*$",
    "yes": r"^\W*(?:yes|yep|yeah|yup|sure|ok(?:ay)?|agreed?|i agree|fine|great|perfect|good|right"
    r"|absolutely|definitely|of course|certainly|deal|no problem|no objections?"
    r"|seconded|second(?=\W*$| th(?:at|e motion)| it)"
    r"|approved|(?:that )?(?:sounds (?:good|great|fine|like a plan)|makes sense|works)|let's do)\b"
    r"|^\+1|^👍|\b(?:works|fine|good) (?:for|by|with) me\b",
    "no": r"^\W*(?:no\b(?! problem| objection| worries)|nope|nah|not |can't\b)(?!\?)"
    r"|\bi disagree"
    r"|\brather not\b|\bi(?:'m| am) (?:against|not (?:keen|convinced|able))|\blet's not\b"
    r"|\bi don't think\b|\b(?:i|we) (?:can't|cannot)\b|\b(?:won't|doesn't) work\b"
    r"|\b(?:bad idea|too (?:risky|expensive|early)|i won't be able)\b",
    "tentative": r"\bi(?:'d| would)? (?:suggest|propose|move|recommend|vote|prefer)\b|\bi'd\b"
    r"|\b(?:how about|what if|why don't we|my proposal|we (?:should|could))\b",
    "done": r"^(?:(?:already|just) (?:done|sent|did)|done|sent)(?: it| them| that)?\W*$",
    "defeated": r"\b(?:motion|proposal|amendment) (?:fails|failed|is (?:defeated|lost|withdrawn))",
}
# A sentence with none of these is seldom an action, and one with none of those seldom a decision.
TASK = frozenset({"promise", "taken", "assign", "request", "direct", "need", "plan"})
CHOICE = frozenset({"propose", "plan", "settled", "choice", "moved", "dropped", "reversal"})
UNDOING = frozenset({"reversal", "dropped", "moved", "contrast"})
_PATTERNS = {name: re.compile(form, re.ASCII) for name, form in _CUES.items()}
# A name is known by its capital.
_ASSIGNED = re.compile(
    r"\b(?!I\b|We\b|It\b|Th|You\b|Wh)[A-Z]\w++"
    rf"(?:{FUTURE}(?: also)? (?!be\b(?! \w+ing\b)|not\b)\w| owns\b"
    rf"| (?:has|is supposed) to {VERB}\b)"
    rf"|^[A-Z]\w+(?: [A-Z]\w+)? to {VERB}\b"
)
# Nobody's decision is longer, and the rest of such a sentence would only cost time.
_CHARACTERS_READ = 600


def cues_of(text: str) -> frozenset[str]:
    text = text[:_CHARACTERS_READ]
    found = cues_among(text, _PATTERNS)
    found += ["assign"] * bool(_ASSIGNED.search(text)) + ["when"] * bool(WHEN.search(text))
    return frozenset(found)


def cues_among(text: str, names: Iterable[str]) -> list[str]:
    # Several times faster than patterns that ignore case.
    lower = text.lower()
    return [name for name in names if _PATTERNS[name].search(lower)]
