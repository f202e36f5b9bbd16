"""Keystone Project for somebody who has not read the book. Like the rulebook's, this text is under CC BY-SA 4.0."""

from rules_core.game import Tip

# By move for a choice, and by event type for a term.
TIPS = {
    "enrol_lead": Tip(
        "Protagonist", "Your character. Each Aptitude adds a die whenever it suits what they try.", "aptitudes"
    ),
    "frame_scene": Tip("Scene", "Say where it is, who is in it and what it is about.", "scenes"),
    "open_scene": Tip("Opening", "Tell how the Scene begins. Then everybody declares what they do.", "scenes"),
    "declare": Tip(
        "Ciak",
        "One beat of the story. Everybody says what they do, and it all happens at once. Only a doubtful action is "
        "rolled.",
        "ciaks",
    ),
    "narrate_ciak": Tip("Results", "Tell how all of this Ciak's actions turn out, keeping to each result.", "results"),
    "spread": Tip("Area", "This action can reach more than one target. Pick whom it affects.", "areas"),
    "choose_threshold": Tip(
        "Threshold",
        "How many dice must succeed. At 1 the action always happens. Each point higher earns a Fiction Die if you "
        "meet it, but falling far short brings Stress.",
        "threshold",
    ),
    "spend_stress": Tip(
        "Stress",
        "Each point that you spend makes this roll 1 harder, and is used up. Spend none to keep it for later.",
        "stress",
    ),
    "roll_trial": Tip("Real dice", "Roll that many d10s, and type each face.", "dice"),
    "second_chance": Tip(
        "Buying a result",
        "Keep the short roll and take its cost, or pay 1 Fiction Die to make it the best result there is.",
        "buying",
    ),
    "protect": Tip(
        "Protection",
        "Using it makes this wound one step lighter, but may wear it out for a few Scenes. Otherwise you take the "
        "wound as it is.",
        "protections",
    ),
    "take_wound": Tip(
        "Aggravating",
        "Take the Critical wound, which makes every roll harder, or pay 1 Fiction Die for a Scratch with a lasting "
        "drawback.",
        "aggravating",
    ),
    "escalate": Tip(
        "Wounds",
        "A good result lets you make the wound worse, or hold back. A Mortal one puts them out of action.",
        "wounds",
    ),
    "treat": Tip("First aid", "It worked, so one Crippling wound can be healed.", "first_aid"),
    "use_special_effect": Tip(
        "Special Effect",
        "Say one way in which the situation changes, or leave it empty to change nothing.",
        "special_effects",
    ),
    "counter_effect": Tip(
        "Cancelling an effect",
        "Let the player's Special Effect stand, or cancel it with a Keystone of your own.",
        "special_effects",
    ),
    "pick_setback": Tip(
        "Setback",
        "The price of a short roll: their next Trial is harder, or the next wound goes against them.",
        "setbacks",
    ),
    "confirm_cut": Tip(
        "The cut", "Cutting ends the Scene, and heals Scratches and one Crippling wound. Say no to play on.", "cut"
    ),
    "untreated": Tip(
        "Critical wounds",
        "Two that are left untreated at the cut become Mortal. Healing them now costs Stress, which makes later rolls "
        "harder.",
        "recovery",
    ),
    "next_scene": Tip(
        "Between Scenes",
        "Now is the time to heal and learn. Ending the Episode also heals a Critical wound. Rolling the credits ends "
        "the story.",
        "recovery",
    ),
    "decide_death": Tip(
        "Death", "It is your choice alone. Down means that they can still be saved; dead is for good.", "death"
    ),
    "consent": Tip(
        "Agreement", "This becomes part of the story only if you agree. Refusing costs nobody anything.", "consent"
    ),
    "rewrite": Tip(
        "Veto", "This touched something that is another player's to decide, so tell it another way.", "veto"
    ),
    "take_aspect": Tip("Sub-plot", "One player leads it, and you play one side of their character's mind.", "subplots"),
    "trial_rolled": Tip(
        "Trial",
        "Each d10 that shows 8 or more is a success. Beating the Threshold is better; one or two short still happens,"
        " at a cost.",
        "results",
    ),
    "fiction_dice_changed": Tip(
        "Fiction Dice",
        "They are your reward. Spend 1 to fix a fact for good, as a Keystone, or to buy the best result.",
        "fiction_dice",
    ),
    "stress_changed": Tip(
        "Stress",
        "It comes from rolls that fall far short, and the Director spends it to make a later roll harder.",
        "stress",
    ),
    "wounded": Tip(
        "Wounds",
        "From light to grave they are Scratch, Crippling, Critical and Mortal. Each hampers a roll more.",
        "wounds",
    ),
    "setback_suffered": Tip("Setback", "A one-time penalty for a short roll. It goes once it has applied.", "setbacks"),
    "keystone_counted": Tip("Keystone", "A fact that is now fixed. Only whoever fixed it can change it.", "keystones"),
    "twist_released": Tip(
        "Plot Twist", "Every Keystone of yours gives the Director a point to spend on a turn like this.", "twists"
    ),
    "sequence_began": Tip("Action Sequence", "In a fight or a crisis, each Actor gets one action a Ciak.", "sequences"),
}
