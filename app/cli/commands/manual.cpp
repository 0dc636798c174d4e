#include "app/cli/commands/manual.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/layer_fields.h"

#include <algorithm>

namespace paceline {
namespace {

/// Escapes text so that roff prints it as it is, even at the start of a line, where a full stop would begin a request.
QString roffText(QString text) {
    text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq").replace('"', "\\(dq").replace('~', "\\(ti");
    return text.startsWith('.') ? "\\&" + text : text;
}

QString roffBold(const QString& text) {
    return "\\fB" + roffText(text) + "\\fR";
}

QString roffItalic(const QString& text) {
    return "\\fI" + roffText(text) + "\\fR";
}

/// An entry of a list of definitions. `term` must be roff already.
QString roffDefinition(const QString& term, const QString& text) {
    return ".TP\n" + term + "\n" + roffText(text);
}

/// By the conventions of man pages, a word to type as it is shown is bold, and a placeholder to replace is italic.
QString roffPlaceholder(const QString& placeholder) {
    const bool listsChoices = placeholder.contains('|');
    if (listsChoices) {
        return roffBold(placeholder).replace('|', "|\\:"); // A line may break after each bar.
    }
    return roffItalic(placeholder);
}

/// Shows an argument with its value. `shownNames` are some of its names, and are used only for an option.
QString roffArgument(const ArgumentOutline& argument, const QStringList& shownNames) {
    if (argument.isPositional()) {
        return roffPlaceholder(argument.placeholder);
    }
    QString text = roffBold(shownNames.join(", "));
    if (argument.takesValue()) {
        text += "\\ " + roffPlaceholder(argument.placeholder); // The space is one at which no line breaks.
    }
    return text;
}

/// A line such as `paceline logs RUN [--rank N]`, with the positional arguments first.
QString roffSynopsis(const CommandOutline& command) {
    QList<ArgumentOutline> arguments = command.arguments;
    std::ranges::stable_partition(arguments, &ArgumentOutline::isPositional);
    QStringList parts = {roffBold("paceline " + command.name)};
    for (const ArgumentOutline& argument : std::as_const(arguments)) {
        QString text = roffArgument(argument, {argument.names.first()});
        if (!argument.required) {
            text = "[" + text + "]";
        }
        if (argument.repeats) {
            text += "...";
        }
        parts << text;
    }
    return parts.join(' ');
}

QString roffSetting(const Field& field) {
    QString values = allowedText(field);
    if (qstrlen(field.unit) > 0) {
        values += QString(" (%1)").arg(field.unit);
    }
    if (!field.defaultValue.isUndefined()) {
        values += "; by default " + settingText(field.defaultValue);
    }
    QString entry =
        roffDefinition(roffBold(field.key), QString("%1: %2. Takes %3.").arg(field.label, field.help, values));
    if (!field.dependsOn.isEmpty()) {
        entry += "\nOnly with " + roffBold(field.dependsOn) + " " + roffText(field.enablingValues.join(" or ")) + ".";
    }
    return entry;
}

QString roffLayerType(const QString& type) {
    QStringList options;
    for (const Field& option : layerFields(type)) {
        options << (option.required ? option.key + " (required)" : option.key);
    }
    options.removeOne("type");
    return roffDefinition(roffBold(type), options.join(", "));
}

} // namespace

QString commandsManual(const QList<CommandOutline>& commands) {
    QStringList lines;
    for (const CommandOutline& command : commands) {
        lines << ".SS " + command.name;
        lines << roffSynopsis(command);
        lines << ".PP";
        lines << roffText(command.description);
        for (const ArgumentOutline& argument : command.arguments) {
            lines << roffDefinition(roffArgument(argument, argument.names), argument.help);
        }
    }
    return lines.join('\n');
}

QString settingsManual() {
    QStringList lines;
    QString currentTab;
    for (const Field& field : fieldTable()) {
        // Each tab of the Configure page becomes a subsection.
        if (currentTab != field.section.tab) {
            currentTab = field.section.tab;
            lines << ".SS " + roffText(currentTab);
        }
        lines << roffSetting(field);
    }
    lines << ".SH LAYERS";
    lines << "Each entry of " + roffBold("workload.model.layers") + " has a type and its options.";
    for (const QString& type : layerTypeField().words) {
        lines << roffLayerType(type);
    }
    return lines.join('\n');
}

} // namespace paceline
