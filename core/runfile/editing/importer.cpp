#include "core/runfile/editing/importer.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/fields/ddp_mode.h"
#include "core/runfile/fields/field_value.h"
#include "core/runfile/validation/run_config.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/wording.h"

#include <QMap>
#include <QRegularExpression>

namespace paceline {
namespace {

/// A note may become a comment in the run file, so it is kept to one short line.
void addImportNote(ImportedSettings& imported, const Message& text) {
    constexpr qsizetype maxLength = 300;
    imported.notes << wording(text).simplified().left(maxLength);
}

/// Converts a flodl manifest. That has the sections ddp, training and output, whose keys are mostly Paceline's too, and
/// a section of commands. A preset is a command with such sections of its own.
class FlodlImporter {
public:
    /// An empty `presetName` means none. Throws a Failure if there is no such preset.
    ImportedSettings convert(const YamlNode& root, const QString& presetName) {
        preset_ = root.find({"commands", presetName});
        if (!presetName.isEmpty() && preset_ == nullptr) {
            throw Failure(message("no_preset", "There is no preset %1. The manifest has: %2.")
                              .arg(presetName)
                              .arg(commandNames(root).join(", ")));
        }
        // These are flodl's defaults where they differ from Paceline's.
        values_ = {{"ddp.policy", YamlNode::scalar("cadence")},
                   {"ddp.lr_scale_ratio", YamlNode::scalar("1")},
                   {"ddp.overhead_target", YamlNode::scalar("0.1")}};
        readSections(root);
        if (preset_ != nullptr) {
            readSections(*preset_);
        }
        applyMode();
        for (const Field& field : fieldTable()) {
            if (values_.contains(field.key)) {
                imported_.settings.append({field.key, values_.value(field.key)});
            }
        }
        return imported_;
    }

private:
    static QStringList commandNames(const YamlNode& root) {
        QStringList names;
        if (const YamlNode* commands = root.child("commands")) {
            for (const YamlNode& command : commands->children) {
                names << command.key;
            }
        }
        return names;
    }

    void readSections(const YamlNode& manifestOrPreset) {
        for (const YamlNode& section : manifestOrPreset.children) {
            if (section.isMap() && section.key == "commands") {
                noteOtherCommands(section);
            } else if (section.isMap() && QStringList{"ddp", "training", "output"}.contains(section.key)) {
                readEntries(section.key, section);
            } else if (!section.isNull()) {
                noteUnsupported(section.key, section);
            }
        }
    }

    void readEntries(const QString& mapKey, const YamlNode& map) {
        for (const YamlNode& entry : map.children) {
            readSetting(mapKey + "." + entry.key, entry);
        }
    }

    void readSetting(const QString& flodlKey, const YamlNode& value) {
        // It matches the keys that flodl and Paceline share, such as ddp.policy and training.lr.
        static const QRegularExpression meansTheSame(
            R"(\A(ddp\.|training\.(epochs|batch_size|batches_per_epoch|lr|seed)\z|output\.dir\z))");
        if (value.isNull()) {
            return;
        }
        const QString key = flodlKey == "output.timeline" ? "ddp.timeline" : flodlKey;
        if (key == "ddp.speed_hint" && value.isMap()) {
            readEntries(key, value);
            return;
        }
        const Field* field = key.contains(meansTheSame) ? findField(splitKey(key)) : nullptr;
        if (field == nullptr) {
            noteUnsupported(flodlKey, value);
            return;
        }
        try {
            readValue(*field, value); // This only checks the value, which is carried over as it is written.
            values_[key] = value;
        } catch (const Failure& failure) {
            addImportNote(imported_, message("import", "Not carried over: %1. %2").arg(flodlKey).arg(failure.reason()));
        }
    }

    /// In flodl a mode overrides the policy and the backend, whereas Paceline would report a contradiction.
    void applyMode() {
        const DdpMode mode = DdpMode::parse(values_.value("ddp.mode").text.trimmed().toLower());
        if (mode.isValid()) {
            values_.insert("ddp.policy", YamlNode::scalar(spellingOf(mode.policy.value_or(PolicyKind::Sync))));
            values_.remove("ddp.backend");
        }
    }

    void noteOtherCommands(const YamlNode& commands) {
        for (const YamlNode& command : commands.children) {
            if (preset_ == nullptr || command.key != preset_->key) {
                addImportNote(
                    imported_,
                    message("import", "Not carried over: commands.%1. If it is a preset, import it with --preset.")
                        .arg(command.key));
            }
        }
    }

    void noteUnsupported(const QString& key, const YamlNode& value) {
        constexpr qsizetype maxQuotedLength = 120;
        Message note =
            key == "entry"
                ? message("import", "Not carried over: %1: %2. It names a program; give the run file a workload.")
                : message("import", "Not carried over: %1: %2");
        addImportNote(imported_, std::move(note).arg(key).arg(value.flowText().left(maxQuotedLength)));
    }

    const YamlNode* preset_ = nullptr;
    QMap<QString, YamlNode> values_; ///< The settings so far, by Paceline's keys.
    ImportedSettings imported_;
};

/// One line of a hostfile: `host`, `host slots=N` or `host:N`.
struct HostfileLine {
    QString host; ///< It is empty if the line has none of these forms.
    std::optional<int> slotCount;
};

HostfileLine parseHostfileLine(const QString& line, ImportedSettings& imported) {
    // It matches "gpu1", "gpu1:4" and "gpu1 slots=4".
    static const QRegularExpression form(
        R"(\A(?<host>\S+?)(?::(?<slots>\d{1,6}))?(?<options>(?:\s+[\w-]+\s*=\s*\S+)*)\z)");
    static const QRegularExpression optionForm(R"((?<name>[\w-]+)\s*=\s*(?<value>\S+))");
    const QRegularExpressionMatch match = form.match(line);
    HostfileLine parsed{match.captured(u"host"), std::nullopt};
    if (match.hasCaptured(u"slots")) {
        parsed.slotCount = match.captured(u"slots").toInt();
    }
    for (const QRegularExpressionMatch& option : optionForm.globalMatch(match.captured(u"options"))) {
        if (option.captured(u"name") == "slots") {
            parsed.slotCount = std::max(0, option.captured(u"value").toInt());
        } else {
            addImportNote(imported,
                          message("import", "Not carried over: %1 of %2").arg(option.captured()).arg(parsed.host));
        }
    }
    return parsed;
}

bool isValidSshTarget(const QString& text) {
    try {
        SshTarget::parse(text);
        return true;
    } catch (const Failure&) {
        return false;
    }
}

/// An entry of `cluster.hosts` with a GPU for each slot. Without slots it has `devices: auto`.
YamlNode importedHostEntry(const QString& host, int slotCount) {
    YamlNode entry;
    entry.set({"name"}, YamlNode::scalar(host.section('@', -1)));
    if (host != "localhost" && host != "127.0.0.1") {
        entry.set({"ssh"}, YamlNode::scalar(host));
    }
    QStringList devices;
    for (int slot = 0; slot < slotCount; ++slot) {
        devices << QString("cuda:%1").arg(slot);
    }
    entry.set({"devices"}, devices.isEmpty() ? YamlNode::scalar("auto") : YamlNode::list(devices));
    return entry;
}

/// If a host is named on several lines, their slots add up, and a line without a number counts as one slot.
ImportedSettings importHostfile(const QString& text, const QString& path) {
    constexpr int maxSlots = 1000;
    constexpr qsizetype maxQuotedLength = 80;
    ImportedSettings imported;
    QStringList hostsInOrder;
    QMap<QString, int> slotsByHost;
    int lineNumber = 0;
    for (const QString& lineWithComment : text.split('\n')) {
        ++lineNumber;
        const QString line = lineWithComment.section('#', 0, 0).trimmed();
        if (line.isEmpty()) {
            continue;
        }
        const auto [host, slotCount] = parseHostfileLine(line, imported);
        qint64 totalSlots = slotCount.value_or(0);
        if (slotsByHost.contains(host)) {
            totalSlots = qint64{std::max(1, slotsByHost[host])} + slotCount.value_or(1);
        } else {
            hostsInOrder << host;
        }
        if (slotCount == 0 || totalSlots > maxSlots || !isValidSshTarget(host)) {
            throw Failure(message("bad_hostfile", "%1:%2: '%3' is not a host with 1 to 1,000 slots. Write it as 'host "
                                                  "slots=N', or give a flodl manifest.")
                              .arg(path)
                              .arg(lineNumber)
                              .arg(line.left(maxQuotedLength)));
        }
        slotsByHost[host] = static_cast<int>(totalSlots);
    }
    if (hostsInOrder.isEmpty()) {
        throw Failure(message("bad_hostfile", "%1 names no host. Give a hostfile or a flodl manifest.").arg(path));
    }
    YamlNode hosts = YamlNode::list({});
    for (const QString& host : hostsInOrder) {
        hosts.children.push_back(importedHostEntry(host, slotsByHost[host]));
    }
    imported.settings.append({"cluster.hosts", hosts});
    addImportNote(imported,
                  message("import", "Slots are taken for GPUs. For ranks on the CPU, change the hosts' devices."));
    return imported;
}

} // namespace

QString ImportedSettings::writtenInto(QString text) const {
    if (text.trimmed().isEmpty()) {
        text.clear();
        for (const QString& note : notes) {
            text += "# " + note + "\n";
        }
        text += "version: 1\n"
                "# workload: {runtime: {workload_factory: my_model:Workload}}\n"
                "# workload: {script: {path: train.py}}\n";
    }
    for (const auto& [key, value] : settings) {
        text = withValue(text, splitKey(key), value);
    }
    return text;
}

ImportedSettings importFile(const QString& path, const QString& preset) {
    // It matches a line that opens a section of a flodl file, such as "ddp:".
    // A digit after the colon makes it a hostfile's `host:N`, for a host that has one of these names.
    static const QRegularExpression flodlSection(R"re(^\W*(ddp|training|commands|entry|output)"?\s*:(?!\d))re",
                                                 QRegularExpression::MultilineOption);
    const QString text = readRunFile(path).text;
    if (!text.contains(flodlSection) && preset.isEmpty()) {
        return importHostfile(text, path);
    }
    const YamlDocument document = parseYaml(text);
    if (!document.problems.isEmpty()) {
        throw Failure(message("bad_manifest", "%1").arg(describe(document.problems.first(), path)));
    }
    return FlodlImporter().convert(document.root, preset);
}

} // namespace paceline
