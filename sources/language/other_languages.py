"""The function and question words of languages other than English, which a question's answer will not share."""

FUNCTION_WORDS = {
    language: frozenset(found.split())
    for language, found in {
        "de": "wer wen wem wessen was wann wo woher wohin warum weshalb wieso wie welche welcher welches welchen "
        "welchem wofur womit wodurch worauf woraus wovon viel viele der die das den dem des ein eine einer eines einem "
        "einen und oder ist sind war waren wird werden wurde wurden hat haben hatte hatten von vom zu zum zur im mit "
        "fur auf aus bei nach uber unter als sich es gibt man kann ich wir",
        "es": "que quien quienes cual cuales cuando donde como cuanto cuanta cuantos cuantas por el la los las un una "
        "y o es son era fue fueron esta estan hay de del al en con para se su sus tiene puede puedo",
        "fr": "que qu qui quoi quel quelle quels quelles quand ou comment combien pourquoi le la les l un une et est "
        "sont etait ete ont de d du des au aux en dans sur avec pour par se ce il elle je nous peut faut",
        "it": "che chi cosa quale quali qual quando dove come quanto quanta quanti quante perche il lo la gli le un "
        "una e sono era di del della dei delle al alla nel nella con per da si ha hanno puo",
        "nl": "wie wat welk welke wanneer waar waarom hoe hoeveel de het een en zijn waren wordt worden werd heeft "
        "hebben van voor met op bij naar uit er ik kan moet",
        "pt": "que quem qual quais quando onde como quanto quanta quantos quantas por o os um uma e sao era foi foram "
        "de do da dos das em na nos nas com para se seu sua tem pode",
    }.items()
}
UNSPACED_QUESTION_WORDS = (
    "为什么|什么|哪[里个些一儿]?|多少|如何|怎[么样]|何时|是否|[谁吗呢]|ですか|ますか|いくら|いつ|どこ|なぜ|どの|だれ"
)
