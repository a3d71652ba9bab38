#include "tui/quern-footer.h"

#include "tui/quern-keys.h"

void quern_buttons_add(GArray *buttons, QuernRect start, QuernRect end, QuernKeyCode key)
{
    start.width = end.x - start.x;
    g_array_append_vals(buttons, &(QuernButton){start, key}, 1);
}

static int draw_key(const QuernFooter *self, QuernRect *line, const QuernBinding *binding)
{
    g_autofree char *name = quern_key_dup_name(binding->keys[0]);
    g_autofree char *word = g_strdup_printf(
        " %s", binding->action == QUERN_DO_PERCENT && self->shows_values ? _("percent")
                                                                         : _(binding->footer));
    if (line) {
        QuernRect start = *line;
        quern_screen_append(line, name, A_BOLD | quern_screen_ink(QUERN_INK_ACCENT));
        quern_screen_append(line, word, A_NORMAL);
        quern_buttons_add(self->buttons, start, *line, binding->keys[0]);
        quern_rect_take_columns(line, 2);
    }
    return quern_screen_measure(name) + quern_screen_measure(word) + 2;
}

static gboolean is_main_key(const QuernFooter *self, const QuernBinding *binding)
{
    gboolean needs_list =
        binding->action >= QUERN_DO_LIST && binding->action <= QUERN_DO_PREVIOUS_PROFILE;
    return binding->footer && quern_binding_is_in(binding, self->view) &&
           (self->is_from_list || !needs_list);
}

/* Help and Quit, the last two, are always there; the others as far as they fit. */
void quern_footer_draw(const QuernFooter *self, QuernRect line)
{
    int reserve = -2;
    for (const QuernBinding *binding = quern_bindings; binding->action; binding++)
        reserve += binding->action >= QUERN_DO_HELP ? draw_key(self, NULL, binding) : 0;
    for (const QuernBinding *binding = quern_bindings; binding->action; binding++)
        if (is_main_key(self, binding) && (binding->action >= QUERN_DO_HELP ||
                                           draw_key(self, NULL, binding) + reserve <= line.width))
            draw_key(self, &line, binding);
}
