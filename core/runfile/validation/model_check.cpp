#include "core/runfile/validation/model_check.h"

#include "core/data/dataset/data_files.h"
#include "core/data/dataset/data_set.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/runfile/validation/data_settings.h"
#include "core/runfile/validation/gzip_prefix.h"
#include "core/runfile/validation/rule_context.h"

#include <QFileInfo>

namespace paceline {
namespace {

/// Checking comes with every keystroke in the window. Larger tables, and the values in larger arrays, are left to the
/// ranks.
constexpr qint64 mostCheckedBytes = 4 << 20;

/// The key and value of each data folder that is read on this machine.
QList<std::pair<QString, QString>> localDataFolders(const QJsonObject& settings) {
    QList<std::pair<QString, QString>> folders;
    const std::pair<QString, QString> shared("workload.dataset.root",
                                             valueAt(settings, "workload.dataset.root").toString());
    const QJsonArray hosts = valueAt(settings, "cluster.hosts").toArray();
    for (qsizetype index = 0; index < hosts.size(); ++index) {
        const QJsonObject host = hosts[index].toObject();
        if (!host.contains("data_root") && !folders.contains(shared)) {
            folders.append(shared);
        } else if (host.contains("data_root") && !host.contains("ssh")) {
            folders.append({QString("cluster.hosts[%1].data_root").arg(index), host["data_root"].toString()});
        }
    }
    return folders;
}

struct Opened {
    QString key;
    DataSet data;
    bool small = false;
    std::optional<double> validationFraction;
};

std::optional<Opened> openData(const RuleContext& rules, const QString& key, const QString& folder,
                               std::vector<Message>& dataNotes) {
    if (folder.isEmpty()) {
        throw Failure(message("missing", "A model needs data: name the folder with its files."));
    }
    const DataSpec spec = dataSpecOf(rules.value("workload.dataset"), folder);
    qint64 bytes = 0;
    for (const std::string& file : findDataFiles(spec.format, spec.root).all()) {
        bytes += QFileInfo(QString::fromStdString(file)).size();
    }
    if (spec.format == "csv" && bytes > mostCheckedBytes) {
        dataNotes = {message("table_note", "The table is over 4 MiB, so the launch checks it, and says what it drops, "
                                           "encodes and fills.")};
        return std::nullopt;
    }
    Opened opened{key, DataSet::open(spec, unpackedIdxHeader), bytes <= mostCheckedBytes, spec.validationFraction};
    for (const Samples& split : {opened.data.train, opened.data.validation.value_or(opened.data.train)}) {
        opened.small = opened.small && split.inputs.isWhole() && split.labels.isWhole();
    }
    return opened;
}

} // namespace

std::optional<LayerGraph> checkModel(QJsonObject& settings, const YamlNode& root, Problems& problems,
                                     std::vector<Message>& dataNotes) {
    const RuleContext rules{settings, root, {}, problems};
    const QJsonValue layers = rules.value("workload.model.layers");
    if (!layers.isArray()) {
        return std::nullopt;
    }
    std::optional<Opened> opened;
    for (const auto& [key, folder] : localDataFolders(settings)) {
        try {
            if (!rules.refused(key) && !rules.refused("workload.dataset.format")) {
                opened = openData(rules, key, folder, dataNotes);
            }
        } catch (const Failure& failure) {
            rules.report(key, failure.reason());
        }
    }
    if (opened && opened->data.table) {
        dataNotes = opened->data.table->notes;
    }
    const QString fraction = "workload.dataset.validation_fraction";
    if (opened && opened->data.validation && rules.value(fraction).isDouble()) {
        rules.report(fraction, message("no_use", "This has no effect, as the folder has validation files of its own."),
                     true);
    }
    if (rules.refused("workload.model.layers")) {
        return std::nullopt;
    }
    std::optional<LayerGraph> graph;
    try {
        const std::vector<LayerSpec> specs = layerSpecs(layers.toArray());
        connectLayers(specs);
        if (opened) {
            graph = opened->data.graphFor(specs);
            const Target target =
                opened->data.targetOf(*graph, rules.value("workload.model.loss").toString().toStdString());
            if (opened->small) {
                opened->data.check(*graph, target, opened->validationFraction);
            }
        }
    } catch (const LayerFailure& failure) {
        rules.report(QString("workload.model.layers[%1]").arg(failure.layer), failure.reason());
    } catch (const Failure& failure) {
        rules.report(opened ? opened->key : QString(), failure.reason());
    }
    return graph;
}

} // namespace paceline
