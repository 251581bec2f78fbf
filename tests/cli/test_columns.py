from starnav.cli.common import echo_table


def test_text_stays_text_and_wide_letters_line_up(capsys):
    echo_table([["東京", "007", "x"], ["1e3", "1.50", "True"], ["a\x1b\nb", "", ""]], "<>")
    assert capsys.readouterr().out.splitlines() == ["東京   007  x", "1e3   1.50  True", "a  b"]
