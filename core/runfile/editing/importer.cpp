#include "core/runfile/editing/importer.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/fields/field_value.h"
#include "core/runfile/validation/run_config.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/wording.h"

#include <QMap>
#include <QRegularExpression>

namespace paceline {
namespace {

constexpr int mostSlots = 1000;

void note(Imported& imported, const Message& text) {
    imported.notes << wording(text).simplified().left(300);
}

class FlodlManifest {
public:
    FlodlManifest(const YamlNode& root, const QString& preset) {
        const YamlNode* commands = root.child("commands");
        const YamlNode* chosen = root.find({"commands", preset});
        if (!preset.isEmpty() && chosen == nullptr) {
            QStringList names;
            std::ranges::for_each(commands != nullptr ? commands->children : YamlNode().children,
                                  [&](const YamlNode& one) { names << one.key; });
            throw Failure(
                message("no_preset", "There is no preset %1. The manifest has: %2.").arg(preset).arg(names.join(", ")));
        }
        // flodl's defaults, where ours differ.
        for (const auto& [key, value] :
             {std::pair("ddp.policy", "cadence"), {"ddp.lr_scale_ratio", "1"}, {"ddp.overhead_target", "0.1"}}) {
            values_[key] = YamlNode::scalar(value);
        }
        takeBlocks(root, chosen);
        if (chosen != nullptr) {
            takeBlocks(*chosen, chosen);
        }
        // A mode says both, and wins.
        if (const QString mode = values_.value("ddp.mode").text; !mode.isEmpty()) {
            values_["ddp.policy"] = YamlNode::scalar(mode.startsWith("solo") ? "sync" : mode.section('-', -1));
            values_.remove("ddp.backend");
        }
        for (const Field& field : fieldTable()) {
            for (auto entry = values_.begin(); entry != values_.end(); ++entry) {
                if (entry.key() == field.key) {
                    imported.settings.append({entry.key(), entry.value()});
                }
            }
        }
    }

    Imported imported;

private:
    void takeBlocks(const YamlNode& holder, const YamlNode* chosen) {
        for (const YamlNode& block : holder.children) {
            const bool known =
                QStringList{"ddp", "training", "output", "commands"}.contains(block.key) && block.isMap();
            if (!known && !block.isNull()) {
                leaveOut(block.key, block);
            }
            for (const YamlNode& entry : known ? block.children : YamlNode().children) {
                if (block.key != "commands") {
                    take(block.key + "." + entry.key, entry);
                } else if (chosen == nullptr || entry.key != chosen->key) {
                    note(imported,
                         message("import", "Not carried over: commands.%1. If it is a preset, import it with --preset.")
                             .arg(entry.key));
                }
            }
        }
    }

    void take(const QString& theirs, const YamlNode& value) {
        static const QRegularExpression shared(
            R"(\A(ddp\.|training\.(epochs|batch_size|batches_per_epoch|lr|seed)\z|output\.dir\z))");
        const QString key = theirs == "output.timeline" ? "ddp.timeline" : theirs;
        const Field* field = key.contains(shared) ? findField(splitKey(key)) : nullptr;
        if (key == "ddp.speed_hint" && value.isMap()) {
            std::ranges::for_each(value.children, [&](const YamlNode& part) { take(key + "." + part.key, part); });
        } else if (field == nullptr && !value.isNull()) {
            leaveOut(theirs, value);
        } else if (field != nullptr && !value.isNull()) {
            try {
                readValue(*field, value);
                values_[key] = value;
            } catch (const Failure& failure) {
                note(imported, message("import", "Not carried over: %1. %2").arg(theirs).arg(failure.reason()));
            }
        }
    }

    void leaveOut(const QString& key, const YamlNode& value) {
        note(imported,
             (key == "entry"
                  ? message("import", "Not carried over: %1: %2. It names a program; give the run file a workload.")
                  : message("import", "Not carried over: %1: %2"))
                 .arg(key)
                 .arg(value.flowText().left(120)));
    }

    QMap<QString, YamlNode> values_;
};

YamlNode hostEntry(const QString& name, int places) {
    YamlNode host;
    host.set({"name"}, YamlNode::scalar(name.section('@', -1)));
    if (name != "localhost" && name != "127.0.0.1") {
        host.set({"ssh"}, YamlNode::scalar(name));
    }
    YamlNode devices;
    devices.kind = YamlNode::Kind::List;
    for (int slot = 0; slot < places; ++slot) {
        devices.children.push_back(YamlNode::scalar(QString("cuda:%1").arg(slot)));
    }
    host.set({"devices"}, places > 0 ? devices : YamlNode::scalar("auto"));
    return host;
}

/// Lines are `host`, `host slots=N` or `host:N`. A host that is named again has a slot more.
Imported fromHostfile(const QString& text, const QString& path) {
    static const QRegularExpression form(R"(\A(\S+?)(?::(\d{1,6}))?((?:\s+[\w-]+\s*=\s*\S+)*)\z)");
    static const QRegularExpression option(R"(([\w-]+)\s*=\s*(\S+))");
    Imported imported;
    QStringList order;
    QMap<QString, int> places;
    int number = 0;
    for (const QString& whole : text.split('\n')) {
        const QString line = whole.section('#', 0, 0).trimmed();
        const QRegularExpressionMatch match = form.match(line);
        ++number;
        if (line.isEmpty()) {
            continue;
        }
        const QString name = match.captured(1);
        int count = match.hasCaptured(2) ? match.captured(2).toInt() : -1;
        for (const QRegularExpressionMatch& pair : option.globalMatch(match.captured(3))) {
            if (pair.captured(1) == "slots") {
                count = std::max(0, pair.captured(2).toInt());
            } else {
                note(imported, message("import", "Not carried over: %1 of %2").arg(pair.captured()).arg(name));
            }
        }
        const bool again = places.contains(name);
        places[name] = again ? std::max(1, places[name]) + std::abs(count) : std::max(0, count);
        try {
            SshTarget::parse(count == 0 || places[name] > mostSlots || count > mostSlots ? QString() : name);
        } catch (const Failure&) {
            throw Failure(message("bad_hostfile", "%1:%2: '%3' is not a host with 1 to 1,000 slots. Write it as 'host "
                                                  "slots=N', or give a flodl manifest.")
                              .arg(path)
                              .arg(number)
                              .arg(line.left(80)));
        }
        order += again ? QStringList() : QStringList{name};
    }
    if (order.isEmpty()) {
        throw Failure(message("bad_hostfile", "%1 names no host. Give a hostfile or a flodl manifest.").arg(path));
    }
    YamlNode hosts;
    hosts.kind = YamlNode::Kind::List;
    std::ranges::transform(order, std::back_inserter(hosts.children),
                           [&](const QString& name) { return hostEntry(name, places[name]); });
    imported.settings.append({"cluster.hosts", hosts});
    note(imported, message("import", "Slots are taken for GPUs. For ranks on the CPU, change the hosts' devices."));
    return imported;
}

} // namespace

QString Imported::writtenInto(QString text) const {
    if (text.trimmed().isEmpty()) {
        text.clear();
        std::ranges::for_each(notes, [&](const QString& line) { text += "# " + line + "\n"; });
        text += "version: 1\n# workload: {runtime: {workload_factory: my_model:Workload}}\n# workload: {script: {path: "
                "train.py}}\n";
    }
    for (const auto& [key, value] : settings) {
        text = withValue(text, splitKey(key), value);
    }
    return text;
}

Imported importFile(const QString& path, const QString& preset) {
    static const QRegularExpression block(R"re(^\W*(ddp|training|commands|entry|output)"?\s*:(?!\d))re",
                                          QRegularExpression::MultilineOption);
    const QString text = readRunFile(path).text;
    if (!text.contains(block) && preset.isEmpty()) {
        return fromHostfile(text, path);
    }
    const YamlDocument document = parseYaml(text);
    if (!document.problems.isEmpty()) {
        throw Failure(message("bad_manifest", "%1").arg(describe(document.problems.first(), path)));
    }
    return FlodlManifest(document.root, preset).imported;
}

} // namespace paceline
