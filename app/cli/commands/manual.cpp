#include "app/cli/commands/manual.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/layer_fields.h"

namespace paceline {
namespace {

/// Safe at the start of a line too.
QString roffText(QString text) {
    text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq").replace('"', "\\(dq").replace('~', "\\(ti");
    return text.startsWith('.') ? "\\&" + text : text;
}

QString roffBold(const QString& text) {
    return "\\fB" + roffText(text) + "\\fR";
}

QString roffArgument(const ArgumentOutline& argument, const QStringList& names) {
    QString value = argument.what.contains('|') ? roffBold(argument.what).replace('|', "|\\:")
                                                : "\\fI" + roffText(argument.what) + "\\fR";
    if (argument.isPositional()) {
        return value;
    }
    return roffBold(names.join(", ")) + (argument.what.isEmpty() ? QString() : "\\ " + value);
}

QString roffSynopsis(const CommandOutline& command) {
    QStringList parts = {roffBold("paceline " + command.name)};
    QList<ArgumentOutline> arguments = command.arguments;
    std::ranges::stable_sort(arguments, std::greater(), &ArgumentOutline::isPositional);
    for (const ArgumentOutline& argument : std::as_const(arguments)) {
        const QString text = roffArgument(argument, argument.names.first(1));
        parts << (argument.required ? text : "[" + text + "]") + (argument.repeats ? "..." : "");
    }
    return parts.join(' ');
}

QString roffEntry(const QString& term, const QString& text) {
    return ".TP\n" + term + "\n" + roffText(text);
}

} // namespace

QString commandsManual(const QList<CommandOutline>& commands) {
    QStringList lines;
    for (const CommandOutline& command : commands) {
        lines << ".SS " + command.name << roffSynopsis(command) << ".PP" << roffText(command.description);
        for (const ArgumentOutline& argument : command.arguments) {
            lines << roffEntry(roffArgument(argument, argument.names), argument.help);
        }
    }
    return lines.join('\n');
}

QString settingsManual() {
    QStringList lines;
    QString tab;
    for (const Field& field : fieldTable()) {
        if (std::exchange(tab, field.section.tab) != field.section.tab) {
            lines << ".SS " + roffText(tab);
        }
        QString takes = allowedText(field) + (qstrlen(field.unit) > 0 ? QString(" (%1)").arg(field.unit) : "");
        takes += field.fallback.isUndefined() ? "" : "; by default " + settingText(field.fallback);
        lines << roffEntry(roffBold(field.key), QString("%1: %2. Takes %3.").arg(field.label, field.help, takes));
        if (!field.dependsOn.isEmpty()) {
            lines << "Only with " + roffBold(field.dependsOn) + " " + roffText(field.usedWith.join(" or ")) + ".";
        }
    }
    lines << ".SH LAYERS"
          << "Each entry of " + roffBold("workload.model.layers") + " has a type and its options.";
    for (const QString& type : layerTypeField().words) {
        QStringList options;
        for (const Field& option : layerFields(type)) {
            options << option.key + (option.required ? " (needed)" : "");
        }
        options.removeOne("type");
        lines << roffEntry(roffBold(type), options.join(", "));
    }
    return lines.join('\n');
}

} // namespace paceline
