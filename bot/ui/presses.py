"""The ids of buttons, menu options and forms."""

from enum import StrEnum


class Press(StrEnum):
    """What a press does. Old messages hold these words, so they can never change."""

    PUSH = "push"
    LOG_PUSH = "logpush"
    PUSH_WHICH = "pushwhich"
    PUSH_CHOICE = "pushchoice"
    BANK_ROLL = "claim"
    ROLL_HELD = "rollheld"
    OPPOSE = "oppose"
    OPPOSE_PAGE = "opposepage"
    OPPOSE_FORM = "opposeform"
    SOAK = "soak"
    SOAK_FORM = "soakform"
    MARK = "markloss"
    MARK_FORM = "marklossform"
    TALENT = "talent"
    TALENT_WHICH = "talentwhich"
    TALENT_PAGE = "talentpage"
    TALENT_CHOICE = "talentchoice"
    PRICE = "price"
    PRICE_FORM = "priceform"
    KEEP_CONDITION = "keepcondition"

    ANSWER = "answer"
    ANSWER_FORM = "answerform"
    ADJUST = "adjust"
    ADJUST_PAGE = "adjustpage"
    ADJUST_AS = "adjustas"
    HELP = "help"
    EDIT_CALL = "editcall"
    CALL_FORM = "callform"

    VOID_FORM = "void"
    AMEND_FORM = "amend"
    UNDO = "undo"

    EDIT_FORM = "edit"
    DELETE = "delete"
    ACCEPT = "accept"
    WITHDRAW_OFFER = "withdrawoffer"
    TAKE_CHARACTER = "take"
    SAVE_DRAFT = "savedraft"
    EDIT_DRAFT = "editdraft"
    DRAFT_FORM = "draftform"
    CANCEL_DRAFT = "canceldraft"

    SPEND = "spend"
    SPEND_FORM = "spendform"
    COMPLICATION = "complication"
    COMPLICATION_CHOICES = "complicationchoices"
    COMPLICATION_CHOICE = "complicationchoice"
    COMPLICATION_FORM = "complicationform"
    MY_TURN = "myturn"

    MARK_TRACK = "marktrack"
    TRACK_CHOICES = "trackchoices"
    TRACK_CHOICE = "trackchoice"
    TRACK_FORM = "trackform"
    RESTORE_TRACK = "restoretrack"

    LOG_PAGE = "log"
    BANK_PAGE = "bankpage"
    COMPLICATIONS_PAGE = "complicationspage"
    CHARACTERS_PAGE = "characterspage"
    SAVED_PAGE = "savedpage"
    GAME_PAGE = "gamepage"

    UNLINK = "unlink"
    END_GAME = "endgame"
    FORGET = "forget"
    CANCEL = "cancel"

    def id(self, *numbers: int | None) -> str:
        """All of a button's state is in its id, so it outlives the process. None is written 0."""
        return ":".join([self.value, *(str(number or 0) for number in numbers)])
