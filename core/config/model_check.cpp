#include "core/config/model_check.h"

#include "core/config/layer_fields.h"
#include "core/plan/idx_layout.h"
#include "core/support/files.h"

#include <array>
#include <memory>
#include <zlib.h>

namespace paceline {
namespace {

struct DataShapes {
    IdxHeader inputs;
    IdxHeader labels;
    bool hasValidation = false;
};

IdxHeader headerOf(const std::filesystem::path& file) {
    readFile(toText(file), 1); // For its message, if the file can't be read.
    // zlib passes a file that isn't gzipped through as it is.
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> stream(gzopen(file.c_str(), "rbe"), gzclose);
    std::array<char, longestIdxHeader> bytes{};
    const int length = stream ? gzread(stream.get(), bytes.data(), bytes.size()) : 0;
    return parseIdxHeader({bytes.data(), static_cast<size_t>(std::max(length, 0))}, file);
}

DataShapes shapesIn(const QString& folder) {
    const IdxFiles files = findIdxFiles(toPath(folder));
    const DataShapes shapes{headerOf(files.train.inputs), headerOf(files.train.labels), files.validation.has_value()};
    checkIdxPair(shapes.inputs, shapes.labels, files.train.labels);
    return shapes;
}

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

} // namespace

std::optional<LayerGraph> checkModel(const QJsonObject& settings, const YamlNode& root, Problems& problems) {
    const auto report = [&](const QString& key, const Message& reason, bool warning = false) {
        problems.append({key, root.lineOf(splitKey(key)), reason, warning});
    };
    const auto refused = [&](const QString& key) {
        return std::ranges::any_of(problems, [&](const Problem& problem) { return problem.key.startsWith(key); });
    };
    const QJsonValue layers = valueAt(settings, "workload.model.layers");
    if (!layers.isArray()) {
        return std::nullopt;
    }
    std::optional<DataShapes> data;
    for (const auto& [key, folder] : localDataFolders(settings)) {
        try {
            if (refused(key) || refused("workload.dataset.format")) {
                continue;
            }
            if (folder.isEmpty()) {
                throw Failure(message("missing", "A model needs data: name the folder with its IDX files."));
            }
            data = shapesIn(folder);
        } catch (const Failure& failure) {
            report(key, failure.reason());
        }
    }
    const QString fraction = "workload.dataset.validation_fraction";
    if (data && data->hasValidation && valueAt(settings, fraction).isDouble()) {
        report(fraction, message("no_use", "This has no effect, as the folder has validation files of its own."), true);
    }
    if (refused("workload.model.layers")) {
        return std::nullopt;
    }
    std::optional<LayerGraph> graph;
    try {
        const std::vector<LayerSpec> specs = layerSpecs(layers.toArray());
        connectLayers(specs);
        if (data) {
            graph = inferGraph(specs, data->inputs.sampleShape);
            matchTarget(*graph, valueAt(settings, "workload.model.loss").toString().toStdString(),
                        data->labels.sampleShape, data->labels.isInteger());
        }
    } catch (const LayerFailure& failure) {
        report(QString("workload.model.layers[%1]").arg(failure.layer), failure.reason());
    }
    return graph;
}

} // namespace paceline
