#include "tui/quern-pane.h"

#include "base/quern-text.h"

void quern_dialogue_say(QuernDialogue *self, const char *message)
{
    g_free(self->message);
    self->message = message ? quern_text_printable(message) : NULL;
}

QuernPane *quern_pane_new(const QuernPaneClass *klass, const QuernViewInfo *info,
                          QuernSession *session, QuernDialogue *dialogue)
{
    g_return_val_if_fail(klass->size >= sizeof(QuernPane) && (info || !klass->take), NULL);

    QuernPane *self = g_malloc0(klass->size);
    *self = (QuernPane){klass, info, info ? quern_view_info_make_model(info, session) : NULL,
                        session, dialogue};
    if (klass->take)
        g_signal_connect_swapped(self->model, "changed", G_CALLBACK(klass->take), self);
    if (klass->init)
        klass->init(self);
    return self;
}

void quern_pane_free(QuernPane *self)
{
    g_clear_object(&self->model);
    if (self->klass->dispose)
        self->klass->dispose(self);
    g_free(self);
}
