#include "gtk/widgets/quern-shape-agents.h"

#include "gtk/widgets/quern-widget.h"

/* The arrow keys reach the rest. */
enum {
    MAX_AGENTS = 40
};

struct _QuernShapeAgent {
    GtkWidget parent_instance;
    guint shape;
    QuernBox box;
};

QUERN_DEFINE_SUBCLASS(QuernShapeAgent, quern_shape_agent, GTK_TYPE_WIDGET)

static void pass_on(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_widget_activate_action(widget,
                               g_str_equal(action, "shape.open") ? "canvas.open" : "canvas.select",
                               "u", QUERN_SHAPE_AGENT(widget)->shape);
}

static void quern_shape_agent_class_init(QuernShapeAgentClass *klass)
{
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_BUTTON);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "shape.select", NULL, pass_on);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "shape.open", NULL, pass_on);
}

static double measure(QuernPicture *picture, guint shape)
{
    QuernBox box = quern_picture_get_shape(picture, shape)->box;
    return box.width * box.height;
}

static GArray *list_largest(QuernPicture *picture)
{
    GArray *largest = g_array_new(FALSE, FALSE, sizeof(guint));
    const QuernShape *shape;
    for (guint i = 0; picture && (shape = quern_picture_get_shape(picture, i)); i++) {
        guint place = largest->len;
        if (shape->role != QUERN_SHAPE_NODE)
            continue;
        while (place > 0 &&
               measure(picture, i) > measure(picture, g_array_index(largest, guint, place - 1)))
            place--;
        g_array_insert_val(largest, place, i);
        g_array_set_size(largest, MIN(largest->len, MAX_AGENTS));
    }
    return largest;
}

static QuernShapeAgent *find_agent(GtkWidget *from)
{
    while (from && !QUERN_IS_SHAPE_AGENT(from))
        from = gtk_widget_get_next_sibling(from);
    return (QuernShapeAgent *)from;
}

void quern_shape_agents_update(GtkWidget *parent, QuernPicture *picture)
{
    g_return_if_fail(GTK_IS_WIDGET(parent));
    g_autoptr(GArray) largest = list_largest(picture);
    QuernShapeAgent *next = find_agent(gtk_widget_get_first_child(parent));
    for (guint i = 0; i < largest->len || next; i++) {
        QuernShapeAgent *agent =
            next ? next : g_object_new(QUERN_TYPE_SHAPE_AGENT, "can-target", FALSE, NULL);
        if (!next)
            gtk_widget_set_parent(GTK_WIDGET(agent), parent);
        next = find_agent(gtk_widget_get_next_sibling(GTK_WIDGET(agent)));
        if (i >= largest->len) {
            gtk_widget_unparent(GTK_WIDGET(agent));
            continue;
        }
        agent->shape = g_array_index(largest, guint, i);
        agent->box = quern_picture_get_shape(picture, agent->shape)->box;
        g_autofree char *words = quern_picture_describe(picture, agent->shape);
        quern_widget_set_label(agent, words);
    }
}

void quern_shape_agents_place(GtkWidget *parent, QuernBox unit)
{
    g_return_if_fail(GTK_IS_WIDGET(parent));
    for (QuernShapeAgent *agent = find_agent(gtk_widget_get_first_child(parent)); agent;
         agent = find_agent(gtk_widget_get_next_sibling(GTK_WIDGET(agent)))) {
        GtkAllocation place = {
            (int)(unit.x + agent->box.x * unit.width), (int)(unit.y + agent->box.y * unit.height),
            (int)(agent->box.width * unit.width), (int)(agent->box.height * unit.height)};
        gtk_widget_measure(GTK_WIDGET(agent), GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL,
                           NULL);
        gtk_widget_size_allocate(GTK_WIDGET(agent), &place, -1);
    }
}
