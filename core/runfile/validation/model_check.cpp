#include "core/runfile/validation/model_check.h"

#include "core/contract/layer_settings.h"
#include "core/data/dataset/data_files.h"
#include "core/data/dataset/data_set.h"
#include "core/runfile/validation/data_settings.h"
#include "core/runfile/validation/gzip_prefix.h"

#include <QFileInfo>

namespace paceline {
namespace {

/// The Configure page validates after every keystroke. So larger tables, and the values in larger arrays, are checked
/// only by the ranks.
constexpr qint64 maxValidatedDataBytes = 4 << 20;

/// A data folder on this machine, and the key of the setting that names it.
struct LocalDataFolder {
    QString key;
    QString path;

    bool operator==(const LocalDataFolder&) const = default;
};

QList<LocalDataFolder> localDataFolders(const Settings& settings) {
    const LocalDataFolder datasetRoot{"workload.dataset.root", settings.workload.dataset.root};
    QList<LocalDataFolder> folders;
    for (size_t index = 0; index < settings.cluster.hosts.size(); ++index) {
        const HostSpec& host = settings.cluster.hosts[index];
        const bool hasOwnData = !host.dataRoot.isEmpty();
        if (!hasOwnData && !folders.contains(datasetRoot)) {
            folders.append(datasetRoot);
        } else if (hasOwnData && !host.isRemote()) {
            folders.append({QString("cluster.hosts[%1].data_root").arg(index), host.dataRoot});
        }
    }
    return folders;
}

/// A data set that has been opened for validation.
struct OpenedData {
    QString key; ///< The setting against which problems with the data are reported.
    DataSet dataSet;
    bool canCheckValues = false; ///< The data is small, and none of it is gzipped.
};

bool isFullyReadable(const Samples& samples) {
    return samples.inputs.isWhole() && samples.labels.isWhole();
}

/// Returns nothing for a table that is too large to read here. Throws a Failure.
std::optional<OpenedData> openDataFolder(const DatasetSettings& dataset, const LocalDataFolder& folder,
                                         std::vector<Message>& dataNotes) {
    if (folder.path.isEmpty()) {
        throw Failure(message("missing", "A model needs data: name the folder with its files."));
    }
    const DataSpec spec = dataSpecOf(dataset, folder.path);
    qint64 totalBytes = 0;
    for (const std::string& file : findDataFiles(spec.format, spec.root).all()) {
        totalBytes += QFileInfo(QString::fromStdString(file)).size();
    }
    const bool isSmall = totalBytes <= maxValidatedDataBytes;
    if (spec.format == DataFormat::Csv && !isSmall) {
        dataNotes = {message("table_note", "The table is over 4 MiB, so the launch checks it, and says what it drops, "
                                           "encodes and fills.")};
        return std::nullopt;
    }
    DataSet dataSet = DataSet::open(spec, gunzipIdxHeader);
    const bool canCheckValues =
        isSmall && isFullyReadable(dataSet.train) && (!dataSet.validation || isFullyReadable(*dataSet.validation));
    return OpenedData{folder.key, std::move(dataSet), canCheckValues};
}

/// Opens each data folder on this machine to report its problems, and returns the last one that has none.
std::optional<OpenedData> openLocalData(RuleContext& rules, std::vector<Message>& dataNotes) {
    std::optional<OpenedData> data;
    for (const LocalDataFolder& folder : localDataFolders(rules.settings)) {
        if (rules.hasProblem(folder.key) || rules.hasProblem("workload.dataset.format")) {
            continue;
        }
        try {
            data = openDataFolder(rules.settings.workload.dataset, folder, dataNotes);
        } catch (const Failure& failure) {
            rules.reportError(folder.key, failure.reason());
        }
    }
    return data;
}

/// Checks how the layers are connected. With data, it also infers their shapes, and checks the labels against the loss.
std::optional<LayerGraph> checkLayersAgainstData(RuleContext& rules, std::optional<OpenedData>& data) {
    const WorkloadSettings& workload = rules.settings.workload;
    std::optional<LayerGraph> graph;
    try {
        const std::vector<LayerSpec> layers = layerSpecsOf(workload.model.layers);
        connectLayers(layers);
        if (data) {
            graph = data->dataSet.prepareGraph(layers);
            const Target target = data->dataSet.targetOf(*graph, spellingOf(workload.model.loss));
            if (data->canCheckValues) {
                data->dataSet.check(*graph, target, workload.dataset.validationFraction);
            }
        }
    } catch (const LayerFailure& failure) {
        rules.reportError(QString("workload.model.layers[%1]").arg(failure.layer), failure.reason());
    } catch (const Failure& failure) {
        rules.reportError(data ? data->key : QString(), failure.reason());
    }
    return graph;
}

} // namespace

std::optional<LayerGraph> checkModel(RuleContext& rules, std::vector<Message>& dataNotes) {
    const QString layersKey = "workload.model.layers";
    if (!rules.value(layersKey).isArray()) {
        return std::nullopt;
    }
    std::optional<OpenedData> data = openLocalData(rules, dataNotes);
    if (data && data->dataSet.table) {
        dataNotes = data->dataSet.table->notes;
    }
    if (data && data->dataSet.validation && rules.settings.workload.dataset.validationFraction) {
        rules.warn("workload.dataset.validation_fraction",
                   message("no_use", "This has no effect, as the folder has validation files of its own."));
    }
    if (rules.hasProblem(layersKey)) {
        return std::nullopt;
    }
    return checkLayersAgainstData(rules, data);
}

} // namespace paceline
