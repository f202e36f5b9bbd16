"""Keystone's rules in our own words. This text derives from the book, so it is under CC BY-SA 4.0: see CREDITS.md."""

from rules_core.game import Rule
from rules_core.keystone.sheets import AGES, PARTS
from rules_core.keystone.trials import DIFFICULTY, SIDES

RULES = {
    "options": Rule(
        title="Options",
        text="The table chooses its variant, and how many Keystones the Director should fix in an Episode.",
        ruling="The Director's number is a reminder, never a condition for ending an Episode. Until it has fixed "
        "that many, Cuecard fixes each Scene's opening, and one new development later in the Scene.",
    ),
    "actors": Rule(
        title="Actors",
        text="Players move the Protagonists, the Director moves Antagonists and Opponents, and either may move a "
        "Co-Protagonist.",
        ruling="Anyone may write a sheet, and its role decides who plays it. A Minor-role stays with its author. "
        "A Co-Protagonist's Fiction Dice and fate stay with its player, whoever moves it.",
    ),
    "roles": Rule(
        title="Changing roles",
        text="The Director's Keystone turns an Opponent into an Antagonist or a Minor-role. "
        "Anyone's turns a Minor-role into an Opponent or a Co-Protagonist.",
    ),
    "backstory": Rule(
        title="Backstory",
        text="A Protagonist has a Milestone each for origins, childhood, adolescence and maturity. "
        "A Keystone adds another in play.",
        ruling=f"Those {len(AGES)} Milestones use up the Fiction Dice of creation, so play starts with none.",
    ),
    "culture": Rule(
        title="Culture Modifiers",
        text="Each age of the Backstory gives an Aptitude with a Condition, or eases recovery, Stress or Fiction Dice.",
        ruling="House numbers: clearing an Aggravating is free, 1 Stress goes at each Episode's end, "
        "or 1 Fiction Die comes at each Series' end.",
    ),
    "aptitudes": Rule(
        title="Aptitudes",
        text=f"An Aptitude that suits the action adds 1d{SIDES} to its Trial. "
        "A Keystone gives a new Aptitude with one Condition, or one more Condition.",
        ruling="A Trial uses one Aptitude at most.",
    ),
    "conditions": Rule(
        title="Conditions",
        text="A Condition has one benefit for good: Extra Die, Wound Category, Special Effect, Protection, Area or "
        "Duration. Every 3 on an Aptitude lower its difficulty by 1.",
        ruling="They lower it whether or not the Trial uses them. Those on items do not count.",
    ),
    "areas": Rule(
        title="Areas",
        text="An action reaches what is Adjacent. One Area Condition makes it Sensorial, and two Extrasensorial.",
        ruling="An action has one target, or one mob, unless it uses an Area Condition.",
    ),
    "durations": Rule(
        title="Durations",
        text="An effect is Instant. One Duration Condition makes it Maintained, and two Conditional.",
    ),
    "items": Rule(
        title="Items",
        text="An item may carry Conditions, which work like an Aptitude's. Weapons have no damage numbers.",
    ),
    "scenes": Rule(title="Scenes", text="The Director says where a Scene is, who is in it and what it is about."),
    "cut": Rule(
        title="Ending a Scene",
        text="A Scene in an Action Sequence can end only after a Trial.",
        ruling="House rule: the Director ends a Scene, or any player if the assistant directs, "
        "but once a Ciak's dice have fallen its outcome is told first.",
    ),
    "episodes": Rule(
        title="Episodes and Series",
        text="Scenes make an Episode, Episodes a Series, and the whole is the Narrative Arc. Each ends between Scenes.",
    ),
    "sequences": Rule(
        title="Sequences",
        text="In a Narrative Sequence anyone speaks, in any order, and adds what is not yet fixed. "
        "An Action Sequence runs in Ciaks.",
    ),
    "ciaks": Rule(
        title="Ciaks",
        text="In a Ciak each Actor declares one action, with one Trial at most, and then they all resolve together.",
        ruling="The actions are simultaneous, so the Trial of an Actor who falls still counts.",
    ),
    "trials": Rule(
        title="Trials",
        text=f"Roll 1d{SIDES}, one more for an Aptitude and one for each fitting Extra Die. "
        f"Each die that shows {DIFFICULTY} or more is a success.",
        ruling=f"Changes to the difficulty are added up, then kept between 5 and {SIDES}.",
    ),
    "threshold": Rule(
        title="Threshold",
        text="Before rolling, the player says how many successes the Trial needs. "
        "Meeting it earns a Fiction Die for each point above 1.",
        ruling="Only points that the player chose pay. At 1 the action always happens, and brings no Stress.",
    ),
    "results": Rule(
        title="Results",
        text="Meeting the Threshold is Minimum, one over is Optimal (1 Fiction Die), two over is Exceptional (2). "
        "One short is Unsatisfactory and two short Debilitating (1 Stress): the action happens, at a cost. "
        "Three short is a Failure (2 Stress): it does not happen.",
        ruling="A result's Fiction Dice add to those for a raised Threshold. Only Minimum or better earns any.",
    ),
    "variant": Rule(
        title="Increased difficulty",
        text=f"In this variant a 1 spoils the best die and a {SIDES} rescues the worst, and a short roll always fails.",
        ruling="The dice spoil and rescue only on a Threshold that the player raised, and by their original faces.",
    ),
    "buying": Rule(
        title="Buying a result",
        text="1 Fiction Die makes a Trial Exceptional.",
        ruling="Buy before rolling or after a bad roll. A bought result earns no Fiction Dice, and is no Keystone.",
    ),
    "setbacks": Rule(
        title="Setbacks",
        text="After a short roll the Director picks one: a die less, +1 difficulty or +1 Threshold on the next Trial, "
        "or the next wound is a step worse taken or a step lighter dealt.",
        ruling="House rule: Setbacks stack, each is used up once it applies, and all expire with the Episode.",
    ),
    "stress": Rule(
        title="Stress",
        text=f"The Director spends an Actor's Stress to raise a difficulty, point for point, up to {SIDES}. "
        "No Keystone removes Stress.",
        ruling="It is the roller's Stress, spent after the Threshold is set and before the dice, and it is used up.",
    ),
    "dice": Rule(
        title="The table's dice",
        text=f"With real dice, type the face of each d{SIDES} in the pool, from 1 to {SIDES}.",
    ),
    "foes": Rule(
        title="Foes' Trials",
        text=f"A Minor-role rolls {PARTS['minor-role'].dice}d{SIDES}, an Opponent {PARTS['opponent'].dice}d{SIDES}, "
        f"and an Antagonist {PARTS['antagonist'].dice}d{SIDES} unless its sheet says otherwise. "
        "Each fitting Extra Die adds one. Their Threshold is 1, and they earn no Fiction Dice or Stress, "
        "so the Director's Keystone alone heals their Mortal and Critical wounds.",
        house=True,
    ),
    "special_effects": Rule(
        title="Special Effects",
        text="A Special Effect lets the player shape the situation. The Director may cancel it with a Keystone.",
        ruling="It needs Minimum or better. The Director cancels one a Ciak, across the table.",
    ),
    "fiction_dice": Rule(
        title="Fiction Dice",
        text="Good results and raised Thresholds earn Fiction Dice, which pay for Keystones and bought results. "
        "The Director's never run out.",
    ),
    "keystones": Rule(
        title="Keystones",
        text="For 1 Fiction Die a player fixes a fact on the map of Places, Things and People, once a Scene. "
        "Only its author changes it. It cannot win a fight or end an Action Sequence.",
        ruling="Keystones for healing and growth between Scenes do not count towards the limit.",
    ),
    "consent": Rule(
        title="The table's agreement",
        text="A Group and a sub-plot need everyone's agreement, and a player's Keystone needs the table's.",
        ruling="Whoever answers first speaks for the table on a Keystone. The Director's own need no agreement.",
    ),
    "twists": Rule(
        title="Plot Twists",
        text="Each Keystone that a player fixes adds 1 to the Director's reserve for Plot Twists.",
        ruling="House scale: 1 buys a wrinkle, 2 a reversal, 3 or more an upheaval. The Director's Keystones add none.",
    ),
    "wounds": Rule(
        title="Wounds",
        text="A Scratch costs a die, a Crippling wound adds 1 to the Threshold, a Critical one 1 to the difficulty, "
        "and a Mortal one puts an Actor out of action. Optimal may make a wound a step worse, and Exceptional two.",
        ruling="A wound needs Minimum or better. A fourth Crippling wound is Critical and a third Critical is Mortal; "
        "so are two left untreated at the end of a Scene.",
    ),
    "aggravating": Rule(
        title="Aggravating",
        text="1 Fiction Die turns a Critical wound into a Scratch with an Aggravating.",
        ruling="House rule: it works like a Setback while the Actor has a Scratch, until a Keystone clears it.",
    ),
    "protections": Rule(
        title="Protections",
        text="A Protection lowers the first wound of a Scene by one step, and wears by how bad that wound was.",
        ruling="It is ready 2 Scenes after a Crippling wound and 3 after a Critical one. A Mortal one breaks it; "
        "as a house rule, a Keystone repairs it.",
    ),
    "first_aid": Rule(
        title="First aid",
        text="A helper's Trial with a fitting item or Aptitude heals one Crippling wound, once a Scene for a patient.",
        house=True,
    ),
    "recovery": Rule(
        title="Recovery",
        text="A Scene's end heals Scratches and one Crippling wound, and an Episode's end one Critical wound. Every "
        "Crippling wound heals for 1 Stress or a Keystone, and every Critical one for 2 Stress, or for 1 and a "
        "Keystone. A Mortal wound takes a Keystone, 2 Stress from the patient and 1 from a helper.",
        ruling="Pay after any Scene. Anyone may pay, and is asked first. Recovering from a Mortal wound clears only "
        "that wound. A foe's Mortal wound lasts until the Director fixes a Keystone for it.",
    ),
    "cognitive": Rule(
        title="Cognitive Wounds",
        text="At an Episode's end an Actor may trade Stress for a Cognitive Wound. Each time that they give in to "
        "one, they shed half their Stress, and at least 1.",
        ruling="The trade clears it all. Half is rounded down. Giving in is part of an action, so it is once a Ciak.",
    ),
    "death": Rule(
        title="Death",
        text="A Protagonist dies only if their player agrees. Otherwise the Director fixes a Keystone for their fate.",
        ruling="A Protagonist with a Mortal wound stays down until the player decides.",
    ),
    "succession": Rule(
        title="Succession",
        text="After a death the player takes a new Protagonist or promotes a Co-Protagonist, "
        "who inherits the Fiction Dice.",
        ruling="Another player's Co-Protagonist needs their consent. The others may give the successor Fiction Dice.",
    ),
    "group": Rule(
        title="The Group",
        text="A Group has a Milestone each for Location, Extension, Resources and Reputation. Keystones add more or "
        "make them Strong. Once an Episode one of them helps a Trial, if all agree.",
        ruling="House numbers: a Weak connection adds 1 die, and a Strong one 2.",
    ),
    "subplots": Rule(
        title="Sub-plots",
        text="If all agree, one player leads a sub-plot, as their Protagonist or as the Antagonist, and the others "
        "play its Aspects. The Director opens it with a Keystone for each player, and the leader fixes one a Scene "
        "from another's suggestion.",
        ruling="The Director is not counted among the players.",
    ),
    "veto": Rule(
        title="Veto",
        text="Whoever fixed something has the final say on it, and may have a description that touches it retold.",
    ),
    "corrections": Rule(
        title="Corrections",
        text="The Director, or a solo player, may correct a sheet or a pool to a legal value. The log says so.",
        house=True,
    ),
    "solo": Rule(
        title="Solo play",
        text="When Cuecard directs, it moves the foes, picks Setbacks and spends Stress and Plot Twists. "
        "A foe's short attack just misses, with no Setback. "
        "Walking out of an Action Sequence that has had no Trial is a Trial. "
        "Cuecard agrees to your Keystones, and only proposes the end of a Scene.",
        house=True,
    ),
}
