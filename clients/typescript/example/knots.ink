// For ink.js. Each line is said aloud by the NPC, unless it is tagged as narration.
VAR liking = 0

She does not look up from the net. #narration
{liking > 0: You again. Sit down.|You're standing in my light.}
* [Ask what she is doing.]
    Undoing what some fool did at sea. Can you tie a sheet bend?
    * * [Say that you can.]
        Then hold this end, and we'll see.
        ~ liking += 5
    * * [Admit that you can't.]
        Honest, at least. Over, round, and under itself.
        ~ liking += 10
* [Step aside.]
    Better.
- Off you go. These won't mend themselves.
-> END
