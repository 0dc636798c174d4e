#pragma once

// The field table describes every setting of a run file: its key, type, range, default, label and help text.
//
// Validation, --set, the Configure page, the JSON Schema and the settings reference are all driven by it. Its rows are
// in fields_*.cpp.

#include "core/base/message.h"
#include "core/contract/settings.h"
#include "core/runfile/yaml/yaml_node.h"

#include <QJsonObject>

#include <limits>

namespace paceline {

/// The kind of value that a setting takes.
enum class FieldType : uint8_t {
    Integer,
    Number,
    Flag,
    Choice,
    Text,
    Path,     ///< A path on this machine. A relative one starts at the run file's folder.
    HostPath, ///< A path on the host that it is given for.
    Texts,
    Numbers,
    Integers, ///< A list of integers, or a single one without brackets.
    Environment,
    Mapping, ///< A mapping with any keys and values.
    Layers,
    Hosts,
};

/// How a change of a setting can reach a run.
enum class PatchClass : uint8_t {
    Hot,  ///< It is applied while the run trains.
    Warm, ///< It is applied when the run resumes from a checkpoint.
    Cold, ///< It takes a new run.
};

/// Where a field appears on the Configure page.
struct FieldSection {
    const char* tab = "";
    const char* heading = "";
    bool advanced = false; ///< The section is folded away at first.
};

/// One setting of a run file, which is one row of the field table.
struct Field {
    QString key; ///< Such as training.lr, or cluster.hosts[].name for a setting of each host.
    FieldType type = FieldType::Text;
    PatchClass patch = PatchClass::Cold;
    const char* label = "";
    const char* help = ""; ///< It has no final full stop, as it is also built into longer texts.
    const char* unit = "";
    FieldSection section = {};
    QJsonValue defaultValue = QJsonValue::Undefined;
    bool required = false;

    /// The range of a number, or of each number in a list.
    double minimum = -std::numeric_limits<double>::infinity();
    double maximum = std::numeric_limits<double>::infinity();
    bool minimumIsExclusive = false;
    bool maximumIsExclusive = false;
    qsizetype minItems = 0;
    qsizetype maxItems = std::numeric_limits<qsizetype>::max();
    /// The values of a choice. For other types, the words that may stand in place of a value, such as `auto`.
    QStringList words = {};
    /// Other spellings, each with the word that it stands for.
    QList<std::pair<QString, QString>> aliases = {};

    /// If this key is set, the setting has an effect only while that other setting has one of `enablingValues`.
    QString dependsOn = {};
    QStringList enablingValues = {};
    /// The kinds of workload that the setting applies to. An empty list means all.
    QList<WorkloadKind> kinds = {};
    /// The list's entries are a command's arguments, and are taken exactly as they are written.
    bool isArgumentList = false;
    /// The list's entries are sentences, so a comma doesn't divide a text that stands in place of the list.
    bool holdsSentences = false;
    /// Although the setting is cold, `resume --set` may change it.
    bool changesOnResume = false;

    // The rows of the table chain these calls.
    Field& defaultsTo(const QJsonValue& value);
    Field& atLeast(double bound);
    Field& greaterThan(double bound);
    Field& atMost(double bound);
    Field& lessThan(double bound);
    Field& withItemCount(qsizetype fewest, qsizetype most);
    Field& withWords(QStringList allowedWords);
    Field& withAlias(const QString& alias, const QString& word);
    Field& inUnit(const char* name);
    Field& asArgumentList();
    Field& asSentences();
    Field& changeableOnResume();
    Field& onlyFor(QList<WorkloadKind> workloadKinds);
    Field& onlyWhen(const QString& otherKey, QStringList values);

    [[nodiscard]] bool appliesTo(WorkloadKind kind) const { return kinds.isEmpty() || kinds.contains(kind); }
    [[nodiscard]] bool isText() const {
        return type == FieldType::Text || type == FieldType::Path || type == FieldType::HostPath;
    }
    [[nodiscard]] bool holdsIntegers() const { return type == FieldType::Integer || type == FieldType::Integers; }
};

/// Every setting of a run file, in the order of the Configure page.
const std::vector<Field>& fieldTable();

/// The field at a path, whatever the list indices in it. It is null if there is none.
const Field* findField(const KeyPath& path);

/// Whether the field has an effect with the workload, policy, optimiser and other choices of `settings`.
bool isInEffect(const Field& field, const Settings& settings);

/// Translates a label, help text, unit or heading of the table into the user's language.
QString fieldText(const char* text);

} // namespace paceline
