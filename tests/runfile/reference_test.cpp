#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/layer_fields.h"
#include "tests/support/generated_file.h"
#include "tests/support/registry.h"

namespace paceline {

/// docs/settings.md is made from the field table.
class ReferenceTest : public QObject {
    Q_OBJECT

    static QString availability(const Field& field) {
        const QString kinds = field.kinds.size() == 1
                                  ? " Only for " +
                                        QStringList{"built-in models", "Python workloads",
                                                    "scripts"}[static_cast<int>(field.kinds.first())] +
                                        "."
                              : !field.serves(WorkloadKind::Model) ? " Not for built-in models."
                                                                   : "";
        return field.dependsOn.isEmpty() ? kinds
                                         : QString(" With `%1` %2.").arg(field.dependsOn, field.usedWith.join(" or "));
    }

    static QString settingsTables() {
        QString page;
        QString tab;
        for (const Field& field : fieldTable()) {
            if (std::exchange(tab, field.section.tab) != field.section.tab) {
                page += "\n## " + tab + "\n\n| Key | Takes | Default | Change | Meaning |\n|---|---|---|---|---|\n";
            }
            const QString unit = qstrlen(field.unit) > 0 ? QString(" (%1)").arg(field.unit) : "";
            page += QString("| `%1` | %2 | %3 | %4 | %5: %6.%7 |\n")
                        .arg(field.key, allowedText(field) + unit, settingText(field.fallback),
                             QStringList{"hot", "warm", "cold"}[static_cast<int>(field.patch)], field.label, field.help,
                             availability(field));
        }
        return page;
    }

    static QString layerTable() {
        QString page = "\n## Layers\n\nOptions in bold are needed. One without a default is inferred from the "
                       "input.\n\n| Type | Options |\n|---|---|\n";
        for (const LayerType& type : layerTypes()) {
            QStringList options;
            for (const OptionType& option : type.options) {
                QString text = QString(option.required ? "**`%1`**" : "`%1`").arg(option.name.c_str());
                text += option.alias.empty() ? "" : QString(" or `%1`").arg(option.alias.c_str());
                if (const std::optional<OptionValue>& value = option.fallback) {
                    const QJsonValue shown = std::holds_alternative<bool>(*value) ? QJsonValue(std::get<bool>(*value))
                                             : std::holds_alternative<double>(*value)
                                                 ? QJsonValue(std::get<double>(*value))
                                                 : std::get<std::string>(*value).c_str();
                    text += " (" + settingText(shown) + ")";
                }
                options << text;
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
