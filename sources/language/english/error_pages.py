"""What servers say in place of the page that was asked for."""

# A whole title or heading, or a whole part of one between dashes or bars.
ERROR_TITLE = (
    r"(?:(?:oops|sorry|whoops|we'?re sorry)\W*)?(?:(?:http )?(?:error )?[45]\d\d\W*(?:error\W*)?)?(?:"
    r"(?:(?:this|that|the) )?(?:(?:page|file|document|article|content|site|service|resource) )?(?:is |was )?"
    r"(?:not found|(?:currently |temporarily )?unavailable|not available|no longer (?:available|exists)"
    r"|does(?: not|n't) exist|(?:could not|couldn't|cannot|can't) be found|has (?:been )?(?:moved|removed))"
    r"|we (?:could not|couldn't|cannot|can't) find (?:that|this|the) page.*"
    r"|(?:(?:internal )?server |application |unexpected )?error|an error (?:has )?occurred|something went wrong"
    r"|bad gateway|gateway time-?out|too many requests|forbidden|unauthori[sz]ed|(?:access|permission) denied"
    r"|(?:(?:site |we are |we're )?(?:down for|under) )maintenance|maintenance mode|we'll be (?:right )?back(?: soon)?"
    r"|(?:please )?(?:sign|log)[ -]?(?:in|on)(?: required| to (?:continue|your account|\w+))?|single sign-on"
    r"|authentication required|(?:your )?session (?:has )?expired"
    r"|just a moment|attention required|checking your browser.*|are you a (?:robot|human)|redirecting|loading"
    r")?"
)
# Anywhere in a page that says little else.
ERROR_SENTENCE = (
    r"\b(?:page|document|article|url) (?:that )?you(?:'re| are| were| have)? (?:looking for|requested|asked for)\b"
    r"|\b(?:this|the requested) (?:page|url)(?: \S+)? (?:was not found|could not be found|does not exist"
    r"|is no longer available)|\b(?:sign|log) ?in to (?:continue|view this|see this|access this)"
    r"|\b(?:enable|turn on) javascript\b|\bverify(?:ing)? (?:that )?you(?: are|'re) (?:a )?human\b"
    r"|\byou do(?: not|n't) have (?:permission|access) to (?:view |access )?this\b"
)
SIGN_IN_PATH = r"(?:^|[/._-])(?:log-?[io]n|sign[-_]?in|sso|saml2?|oauth2?|authorize|404|not-?found|error)(?:$|[/._?-])"
