import pytest

from referee.banks.markup import plain_text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<P>one</P><p>two<br/>three</p>", "one two three"),
        ("un<b>broken</b>", "unbroken"),
        ("2<sup>n+1</sup> on the 1<sup>st</sup>", "2^(n+1) on the 1st"),
        ("H<sub>2</sub>O and x<sub>i</sub> and a<sub>n-1</sub>", "H₂O and x_i and a_(n-1)"),
        ("Why? <pre>if a:\n    b()</pre> Say.", "Why?\nif a:\n    b()\nSay."),
        ("<code>a = 1<br>b = 2</code>", "a = 1\nb = 2"),
        ("<pre>#include <map>\nmap<int> <b>m</b>;</pre>", "#include <map>\nmap<int> m;"),
        ("What is <code><p></code>?", "What is <p>?"),
        (
            '<div style="font-family: monospace"><div>if a:</div><div>  b()</div></div>',
            "if a:\n  b()",
        ),
        ("She <u>&nbsp; &nbsp;</u> to <u>school</u>.", "She _____ to school."),
        ('<ol type="I"><li>Up</li><li>Down</li></ol>', "(I) Up (II) Down"),
        ('<ol type="a"><li>Up</li><li>Down</li></ol>', "(a) Up (b) Down"),
        ('5 m<span style="vertical-align: super">2</span>', "5 m^2"),
        ('m<sup><span style="vertical-align: super">2</span></sup>', "m^2"),
        ("<u>cat</u><u>&nbsp;</u>sat", "cat sat"),
        ("10<sup>3</sup>", "10^3"),
        ("<style>p { color: red }</style>Who?<script>go()</script>", "Who?"),
        ("&lt;p&gt; &amp;amp; caf&#233;&nbsp;R&D", "<p> &amp; café R&D"),
        ("?a=1&copy=2", "?a=1&copy=2"),
        ("Is a<b?", "Is a<b?"),
        ("Is a<b or <i>c</i> > d?", "Is a<b or c > d?"),
        ("<![if !supportLists]>1.<![endif]> <![odd]>Who?", "1. Who?"),
        ("<!-- <b>draft</b> -->Who?", "Who?"),
        ("What does <!-- begin?", "What does <!-- begin?"),
        ('<span title="a > b">Who?</span>', "Who?"),
    ],
)
def test_html_reads_as_its_text(markup, text):
    assert plain_text(markup) == text
