// Exports a run's metrics as CSV, with one row for each point.

#include "core/base/json_text.h"
#include "core/export/export_file.h"
#include "core/export/point_stream.h"

#include <QRegularExpression>

#include <cmath>
#include <map>

namespace paceline {
namespace {

/// Quotes a text if CSV needs that, and guards against formula injection. The user's code chooses the metrics' names.
///
/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first. A spreadsheet that expects
/// semicolons or tabs as separators overlooks the quotes, so a cell may also begin after one of those.
std::string csvTextCell(const std::string& text) {
    // It matches the place before the = of "=SUM(A1)" or "x;=SUM(A1)".
    static const QRegularExpression startOfFormula(R"((^|[;\t\n\r])(?=[ "]*[-=+@]))");
    static const QRegularExpression needsQuotes(R"([",;\t\n\r])");
    QString cell = QString::fromStdString(text);
    cell.replace(startOfFormula, "\\1'");
    if (text.starts_with('\t') || text.starts_with('\r')) {
        cell.prepend('\'');
    }
    if (cell.contains(needsQuotes)) {
        cell.replace('"', "\"\"");
        cell = '"' + cell + '"';
    }
    return cell.toStdString();
}

} // namespace

ExportResult exportCsv(const ExportRequest& request) {
    constexpr int decimalsOfSeconds = 6;
    ExportFile file(request, request.path, ExportFile::Encoding::GzipIfNamedGz);
    file.write("attempt,rank,step,seconds,metric,value\n");
    // Escaping is slow, so each metric's cell is made once, with the commas on either side of it.
    std::map<std::string, std::string> metricCells;
    for (const AttemptOutline& attempt : outlineAttempts(request.run)) {
        streamPoints(request, attempt, [&](const PointBatch& batch) {
            std::string& metricCell = metricCells[batch.metric];
            if (metricCell.empty()) {
                metricCell = ',' + csvTextCell(batch.metric) + ',';
            }
            const std::string rankCell = batch.rank == wholeRun ? "" : std::to_string(batch.rank);
            const std::string rowStart = std::to_string(attempt.number) + ',' + rankCell + ',';
            for (const Point& point : batch.points) {
                file.write(rowStart + std::to_string(point.step) + ',');
                file.write(QByteArray::number(point.seconds, 'f', decimalsOfSeconds).toStdString());
                file.write(metricCell);
                file.write((std::isnan(point.value) ? "nan" : exactText(point.value)) + '\n');
            }
        });
    }
    request.requireStepsFound(!metricCells.empty());
    file.commit();
    return ExportResult::wrote(request.path);
}

} // namespace paceline
