#include "tui/quern-prune-row.h"

#include "present/quern-prune-words.h"
#include "session/quern-prune-actions.h"

/* A choice in the menu is a verb, and one of the targets or else a pattern. */
enum {
    VERB_CORRECT = QUERN_N_PRUNE_KINDS,
    N_VERBS,
    TARGET_PATTERN = QUERN_N_EXTENTS,
};

void quern_prune_row_clear(QuernPruneRow *self)
{
    g_clear_pointer(&self->targets, g_array_unref);
}

static QuernRect append_chip(QuernRect *line, const char *label, attr_t style)
{
    g_autofree char *text = g_strdup_printf("[%s]", label);
    QuernRect place = *line;
    quern_screen_append(line, text, style);
    place.width = line->x - place.x;
    quern_rect_take_columns(line, 1);
    return place;
}

void quern_prune_row_draw(const QuernPruneRow *self, QuernRect *screen, QuernRect *mine,
                          QuernRect *chips)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    *mine = *chips = (QuernRect){0};
    if (!context || !quern_costs_is_narrowed(context->costs))
        return;
    QuernRect line = quern_rect_take_lines(screen, 1);
    attr_t style = A_BOLD | quern_screen_ink(QUERN_INK_ACCENT);
    g_autofree char *words = quern_describe_pruning(context);
    g_auto(GStrv) labels = quern_session_dup_chips(self->session);
    int width = quern_screen_measure(words) + 1;
    if (quern_costs_is_mine(context->costs))
        *mine = append_chip(&line, _("My Code"), style);
    /* A share is left out rather than cut. */
    if (width <= line.width - (labels[0] ? MAX(line.width / 2, 12) : 0)) {
        line.width -= width;
        quern_screen_write((QuernRect){line.x + line.width, line.y, width, line.height}, words,
                           A_DIM, QUERN_FIT_RIGHT);
    }
    *chips = line;
    for (char **label = labels; *label; label++)
        append_chip(&line, *label, style);
    chips->width = line.x - chips->x;
}

static void take_pattern(const char *text, QuernPromptEvent event, gpointer data)
{
    const QuernPruneRow *self = data;
    if (event == QUERN_PROMPT_ACCEPTED && *text)
        quern_dialogue_say(self->dialogue,
                           quern_session_add_prune(self->session, self->kind, text));
}

static void choose(guint choice, gpointer data)
{
    QuernPruneRow *self = data;
    guint verb = choice % N_VERBS;
    guint target = choice / N_VERBS;
    const char *pattern = target == TARGET_PATTERN
                              ? NULL
                              : g_array_index(self->targets, QuernPruneTarget, target).pattern;
    if (verb == VERB_CORRECT) {
        quern_dialogue_say(self->dialogue,
                           quern_session_correct_own_code(self->session, pattern, !self->is_own));
    } else if (pattern) {
        quern_dialogue_say(self->dialogue, quern_session_add_prune(self->session, verb, pattern));
    } else {
        g_autofree char *label = g_strdup_printf(
            _("%s (a name, a glob, file=GLOB or object=GLOB): "), quern_prune_kind_get_title(verb));
        self->kind = verb;
        self->dialogue->prompt = quern_prompt_new(label, FALSE, take_pattern, self);
    }
}

static void offer_menu(QuernPruneRow *self, const QuernCosts *costs, guint32 function)
{
    QuernPopup *popup = self->dialogue->popup = quern_popup_new(_("What Is Shown"), choose, self);
    quern_prune_row_clear(self);
    self->targets = function == QUERN_NONE ? NULL : quern_prune_targets_list(costs, function);
    self->is_own = function != QUERN_NONE && quern_costs_get_function(costs, function)->is_own;
    for (guint verb = 0; verb < N_VERBS; verb++) {
        const char *title = verb < VERB_CORRECT ? quern_prune_kind_get_title(verb)
                            : self->is_own      ? _("Not My Code")
                                                : _("Count as My Code");
        for (guint i = 0; self->targets && i < self->targets->len; i++) {
            g_autofree char *label = g_strdup_printf(
                _("%s: %s"), title, g_array_index(self->targets, QuernPruneTarget, i).label);
            quern_popup_add(popup, label, i * N_VERBS + verb, FALSE);
        }
        g_autofree char *label = g_strdup_printf(_("%s: %s"), title, _("By a Pattern…"));
        quern_popup_add(popup,
                        verb < VERB_CORRECT ? label : _("Forget My Corrections for This Project"),
                        TARGET_PATTERN * N_VERBS + verb, FALSE);
    }
}

static void remove_chip(guint index, gpointer session)
{
    quern_session_remove_chip(session, index);
}

static void offer_removal(QuernPruneRow *self)
{
    g_auto(GStrv) labels = quern_session_dup_chips(self->session);
    if (!labels[0]) {
        quern_dialogue_say(self->dialogue, _("There is nothing to remove."));
        return;
    }
    self->dialogue->popup = quern_popup_new(_("Remove"), remove_chip, self->session);
    for (guint i = g_strv_length(labels); i-- > 0;)
        quern_popup_add(self->dialogue->popup, labels[i], i, FALSE);
}

void quern_prune_row_act(QuernPruneRow *self, QuernAction action, const QuernCosts *costs,
                         guint32 function)
{
    if (action >= QUERN_DO_HIDE && action <= QUERN_DO_DROP)
        quern_dialogue_say(
            self->dialogue,
            quern_session_prune_function(self->session, action - QUERN_DO_HIDE, costs, function));
    else if (action == QUERN_DO_MENU)
        offer_menu(self, costs, function);
    else if (action == QUERN_DO_UNPRUNE)
        offer_removal(self);
}
