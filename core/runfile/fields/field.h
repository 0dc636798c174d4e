#pragma once

#include "core/base/message.h"
#include "core/contract/traits.h"
#include "core/runfile/yaml/yaml_node.h"

#include <QJsonObject>

#include <limits>
#include <optional>

namespace paceline {

enum class FieldType : uint8_t {
    Integer,
    Number,
    Flag,
    Choice,
    Text,
    Path,     ///< On this machine: relative to the run file.
    HostPath, ///< On the host that it is given for.
    Texts,
    Numbers,
    Integers, ///< One may be given without brackets.
    Environment,
    Mapping, ///< Anything.
    Layers,
    Hosts,
};

/// What changing a setting means for a run: applied while it runs, on resuming, or only by a new run.
enum class PatchClass : uint8_t { Hot, Warm, Cold };

WorkloadKind workloadKind(const QJsonObject& settings);

/// Where a field stands in the Configure page.
struct FieldSection {
    const char* tab;
    const char* heading;
    bool advanced = false; ///< It is folded away at first.
};

/// One setting of a run file.
struct Field {
    QString key; ///< Such as training.lr, or cluster.hosts[].name for a host's.
    FieldType type = FieldType::Text;
    PatchClass patch = PatchClass::Cold;
    const char* label = "";
    const char* help = "";
    const char* unit = "";
    FieldSection section = {};
    QJsonValue fallback = QJsonValue::Undefined;
    bool required = false;

    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
    bool aboveLeast = false;
    bool belowMost = false;
    qsizetype fewestItems = 0;
    qsizetype mostItems = std::numeric_limits<qsizetype>::max();
    /// A choice's values; for other types, words that may stand in place of a value.
    QStringList words = {};
    QList<std::pair<QString, QString>> spellings = {};

    /// Set if the setting has a use only while that one has one of these values.
    QString dependsOn = {};
    QStringList usedWith = {};
    /// The kinds of workload that have a use for it. Empty for all.
    QList<WorkloadKind> kinds = {};
    /// For a list: its entries are a command's arguments, and are taken exactly as they are.
    bool verbatim = false;
    /// For a cold setting: `resume --set` takes it all the same.
    bool changesOnResume = false;

    Field& byDefault(const QJsonValue& value) { return fallback = value, *this; }
    Field& needed() { return required = true, *this; }
    Field& from(double value) { return least = value, *this; }
    Field& above(double value) { return aboveLeast = true, from(value); }
    Field& to(double value) { return most = value, *this; }
    Field& below(double value) { return belowMost = true, to(value); }
    Field& items(qsizetype fewest, qsizetype longest) { return fewestItems = fewest, mostItems = longest, *this; }
    Field& of(QStringList values) { return words = std::move(values), *this; }
    Field& spelt(const QString& other, const QString& word) { return spellings.append({other, word}), *this; }
    Field& in(const char* name) { return unit = name, *this; }
    Field& asArguments() { return verbatim = true, *this; }
    Field& resumable() {
        changesOnResume = true;
        return *this;
    }
    Field& forOnly(QList<WorkloadKind> some) { return kinds = std::move(some), *this; }
    Field& when(const QString& other, QStringList values) {
        return dependsOn = other, usedWith = std::move(values), *this;
    }

    [[nodiscard]] bool serves(WorkloadKind kind) const { return kinds.isEmpty() || kinds.contains(kind); }
    [[nodiscard]] bool isText() const {
        return type == FieldType::Text || type == FieldType::Path || type == FieldType::HostPath;
    }
};

/// Every setting of the run file. Validation, --set, the forms and the reference page all read this.
const std::vector<Field>& fieldTable();

/// The field at a path, whatever the list indices in it; null if there is none.
const Field* findField(const KeyPath& path);

/// Whether the workload, policy, optimiser and so on of `settings` have a use for the field.
bool hasUse(const Field& field, const QJsonObject& settings);

/// A label, help text, unit or heading of the table in the user's language.
QString fieldText(const char* text);

} // namespace paceline
