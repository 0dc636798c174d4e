#include "core/analysis/exports.h"

#include "core/artifact/artifact_store.h"
#include "core/artifact/checkpoint_format.h"
#include "core/artifact/weight_file.h"
#include "core/base/json_text.h"
#include "core/journal/run_data.h"
#include "core/support/files.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <cmath>
#include <set>

namespace paceline {
namespace {

/// A spreadsheet runs a cell that begins like a formula, unless it has an apostrophe before it.
std::string textCell(const std::string& text) {
    static const QRegularExpression special(R"([",;\n\r])");
    QString cell = (text.find_first_of("-=+@\t\r") == 0 ? "'" : "") + QString::fromStdString(text);
    return (cell.contains(special) ? '"' + cell.replace('"', "\"\"") + '"' : cell).toStdString();
}

void writeWeights(const Weights& published, const QJsonObject& metadata, const QString& format, const QString& path) {
    const Weights weights = inFloatingPoint(published);
    const WeightFile contents = format == "torch" ? asTorchFile(weights) : asSafetensors(weights, metadata);
    AtomicFile file(behindLinks(path));
    for (const QByteArray& piece : contents.pieces) {
        file.write({piece.constData(), static_cast<size_t>(piece.size())});
    }
    file.commit();
}

/// False if it failed on damage, which is then noted.
template <typename Write>
bool unlessDamaged(ExportedModel& exported, const Write& write) {
    try {
        write();
        return true;
    } catch (const Failure& failure) {
        if (!failure.reason().code.ends_with("_damaged")) {
            throw;
        }
        exported.damage.push_back(failure.reason());
        return false;
    }
}

} // namespace

void exportCsv(const RunDirectory& run, const QString& path) {
    AtomicFile file(behindLinks(path));
    file.write("attempt,rank,step,seconds,metric,value\n");
    RunReader reader(run);
    for (RunUpdate update = reader.read(); !update.parts.empty(); update = reader.read()) {
        for (const RunUpdate::Part& part : update.parts) {
            std::ostringstream rows;
            for (const PointBatch& batch : part.batches) {
                const std::string rank = batch.rank == wholeRun ? "" : std::to_string(batch.rank);
                const std::string metric = textCell(batch.metric);
                for (const Point& point : batch.points) {
                    rows << part.attempt << ',' << rank << ',' << point.step << ','
                         << QByteArray::number(point.seconds, 'f', 6).constData() << ',' << metric << ','
                         << (std::isnan(point.value) ? "nan" : exactText(point.value)) << '\n';
                }
            }
            file.write(rows.view());
        }
    }
    file.commit();
}

ExportedModel exportModel(const RunDirectory& run, const QString& path) {
    const RunData data = RunData::load(run, RunReader::Depth::SupervisorOnly);
    if (data.state().runsScript()) {
        throw Failure(message("no_checkpoint",
                              "A script saves its weights itself. Look in %1, or in work/%2 of an SSH host's workdir.")
                          .arg(run.path() + "/work")
                          .arg(run.id()));
    }
    const QJsonValue workload = data.settings().value("workload");
    const QString suffix = QFileInfo(path).suffix().toLower();
    ExportedModel exported{0,
                           suffix == "pt" || suffix == "pth" ? "torch"
                           : suffix == "safetensors"         ? suffix
                                                             : workload["artifact_record_format"].toString(),
                           {}};
    const ArtifactStore store(run.artifacts());
    const auto artifacts = store.descriptors();
    const auto checkpoints = listCheckpoints(toPath(run.checkpoints()));
    std::set<qint64, std::greater<>> steps;
    std::ranges::for_each(artifacts, [&](const auto& entry) { steps.insert(entry.first); });
    std::ranges::for_each(checkpoints, [&](const auto& entry) { steps.insert(entry.first); });
    for (const qint64 step : steps) {
        const auto fromArtifact = [&] {
            const QJsonObject& descriptor = artifacts.at(step);
            const QByteArray bytes = store.read(descriptor);
            Weights weights;
            for (const QString& name : descriptor["tensors"].toObject().keys()) {
                weights[name] = StoredTensor::within(bytes, descriptor["tensors"][name]);
            }
            writeWeights(weights, descriptor["metadata"].toObject(), exported.format, path);
        };
        const auto fromCheckpoint = [&] {
            const CheckpointFile checkpoint(checkpoints.at(step));
            writeWeights(inPrecision(checkpoint.model(), workload["artifact_precision"].toString()),
                         checkpoint.modelMetadata(workload), exported.format, path);
        };
        const bool published =
            artifacts.contains(step) &&
            (!checkpoints.contains(step) || artifacts.at(step)["precision"] == workload["artifact_precision"]);
        if ((published && unlessDamaged(exported, fromArtifact)) ||
            (checkpoints.contains(step) && unlessDamaged(exported, fromCheckpoint))) {
            exported.step = step;
            return exported;
        }
    }
    throw Failure(message("no_checkpoint", "%1 has no good checkpoint. One is saved after each epoch, and on stopping.")
                      .arg(run.label()));
}

} // namespace paceline
