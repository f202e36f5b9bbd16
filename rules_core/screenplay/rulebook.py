"""ScreenPlay's rules in our own words. Refusals and `/rules` both quote them."""

from rules_core.game import Rule

RULES = {
    "formats": Rule(title="Formats", text="Genre, style, rating and length are agreed before characters are made."),
    "characters": Rule(
        title="Characters",
        text="Writers play leads, the Director plays extras, and either side may have supporting characters.",
    ),
    "motivations": Rule(title="Motivations", text="The first motivation is free; each further one brings a hindrance."),
    "scenes": Rule(title="Scenes", text="A scene has a goal, a place and a cast, and is cut between turns."),
    "turns": Rule(title="Turns", text="Everyone acts once a round, and whoever has just acted names the next."),
    "descriptions": Rule(title="Descriptions", text="On their turn a player describes what one character does."),
    "details": Rule(title="Details", text="The declared potential caps the details in a description."),
    "resources": Rule(
        title="Resources", text="One slotted resource applies to a roll; a prop takes a detail to ready."
    ),
    "roles": Rule(title="Roles", text="A role's benefit applies to a roll; some work once a round."),
    "range": Rule(title="Range", text="Hand to hand needs Melee range, and nothing reaches Impossible range."),
    "rolls": Rule(title="Complication rolls", text="The Director calls a roll when a complication is at stake."),
    "modifiers": Rule(title="Step modifiers", text="The Director may move a die or a Difficulty by steps."),
    "dice": Rule(title="Real dice", text="Type the face that the die shows, before any modifier."),
    "difficulty": Rule(title="Difficulty", text="The target of a roll picks the potential that sets its Difficulty."),
    "shift": Rule(title="Shift", text="For 1 Stamina, each side may move a roll by 1, once."),
    "reroll": Rule(title="Re-roll", text="For 1 milestone, a Writer rolls again before any shift."),
    "complications": Rule(title="Complications", text="The roller chooses on an even total, the target on an odd one."),
    "upkeep": Rule(title="Upkeep", text="What takes effort to keep up costs its details again each turn."),
    "groups": Rule(title="Groups", text="A group of extras shares one turn and one pool of Stamina."),
    "zero": Rule(title="0 Stamina", text="Whoever dealt the last damage decides the character's fate."),
    "outcomes": Rule(title="Outcomes", text="The other side of the table writes what a description led to."),
    "interrupt": Rule(title="Interrupt", text="A suspended turn resumes if its character is still in the scene."),
    "milestones": Rule(title="Milestones", text="Milestones for a goal are paid when the scene ends."),
}
