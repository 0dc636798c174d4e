#include "core/analysis/exports.h"

#include "core/artifact/checkpoint_file.h"
#include "core/base/json_text.h"
#include "core/journal/run_reader.h"
#include "core/support/files.h"

#include <QRegularExpression>

#include <cmath>

namespace paceline {
namespace {

/// A spreadsheet runs a cell that begins like a formula, unless it has an apostrophe before it.
std::string textCell(const std::string& text) {
    static const QRegularExpression special(R"([",;\n\r])");
    QString cell = (text.find_first_of("-=+@\t\r") == 0 ? "'" : "") + QString::fromStdString(text);
    return (cell.contains(special) ? '"' + cell.replace('"', "\"\"") + '"' : cell).toStdString();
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

qint64 exportModel(const RunDirectory& run, const QString& path) {
    const CheckpointChoice choice = chooseCheckpoint(toPath(run.checkpoints()));
    if (!choice.newestGood) {
        throw Failure(
            message("no_checkpoint", "%1 has no good checkpoint. One is saved after each epoch, and on stopping.")
                .arg(run.label()));
    }
    const CheckpointFile checkpoint(*choice.newestGood);
    checkpoint.exportModel(behindLinks(path));
    return checkpoint.step();
}

} // namespace paceline
