// Generates docs/settings.md from the field table, and tests that the committed page is current.

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/support/json_codec.h"
#include "tests/support/generated_file.h"
#include "tests/support/registry.h"

namespace paceline {

class ReferenceTest : public QObject {
    Q_OBJECT

    /// A sentence on when the setting applies, with a space before it. It may be empty.
    static QString availability(const Field& field) {
        const QStringList kindNames = {"built-in models", "Python workloads", "scripts", "`fine_tune`"};
        if (!field.dependsOn.isEmpty()) {
            return QString(" With `%1` %2.").arg(field.dependsOn, field.enablingValues.join(" or "));
        }
        if (field.kinds.size() == 1) {
            return " Only for " + kindNames[static_cast<int>(field.kinds.first())] + ".";
        }
        return field.appliesTo(WorkloadKind::Model) ? "" : " Not for built-in models.";
    }

    static QString settingsTables() {
        const QStringList patchClassNames = {"hot", "warm", "cold"};
        QString page;
        QString tab;
        for (const Field& field : fieldTable()) {
            if (tab != field.section.tab) {
                tab = field.section.tab;
                page += "\n## " + tab + "\n\n| Key | Takes | Default | Change | Meaning |\n|---|---|---|---|---|\n";
            }
            const QString unit = qstrlen(field.unit) > 0 ? QString(" (%1)").arg(field.unit) : "";
            page +=
                QString("| `%1` | %2 | %3 | %4 | %5: %6.%7 |\n")
                    .arg(field.key, allowedText(field) + unit, settingText(field.defaultValue),
                         patchClassNames[static_cast<int>(field.patch)], field.label, field.help, availability(field));
        }
        return page;
    }

    static QString optionText(const OptionType& option) {
        QString text = QString(option.required ? "**`%1`**" : "`%1`").arg(option.name.c_str());
        if (!option.alias.empty()) {
            text += QString(" or `%1`").arg(option.alias.c_str());
        }
        if (option.fallback) {
            text += " (" + settingText(toJsonValue(*option.fallback)) + ")";
        }
        return text;
    }

    static QString layerTable() {
        QString page = "\n## Layers\n\nOptions in bold are needed. One without a default is inferred from the "
                       "input.\n\n| Type | Options |\n|---|---|\n";
        for (const LayerType& type : layerTypes()) {
            QStringList options;
            for (const OptionType& option : type.options) {
                options << optionText(option);
            }
            page += QString("| `%1` | %2 |\n").arg(type.name.c_str(), options.join(", "));
        }
        return page;
    }

private Q_SLOTS:
    void thePageIsCurrent() {
        const QString page = "# Settings\n\nEvery key of a [run file](run-files.md). This page is generated from the "
                             "field table.\n[Changing a run](patches.md) explains hot, warm and cold.\n" +
                             settingsTables() + layerTable();
        checkGeneratedFile("docs/settings.md", page);
    }
};

const bool hasReferenceTest = registerTest<ReferenceTest>();

} // namespace paceline

#include "reference_test.moc"
