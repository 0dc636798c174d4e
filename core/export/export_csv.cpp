#include "core/base/json_text.h"
#include "core/export/export_file.h"
#include "core/export/export_source.h"

#include <QRegularExpression>

#include <cmath>
#include <map>

namespace paceline {
namespace {

/// A spreadsheet runs a cell that begins like a formula, unless it has an apostrophe before it. One that expects
/// semicolons or tabs overlooks the quotes, so a cell may begin after those too.
std::string textCell(const std::string& text) {
    static const QRegularExpression formula(R"((^|[;\t\n\r])(?=[ "]*[-=+@]))");
    static const QRegularExpression special(R"([",;\t\n\r])");
    QString cell = (text.find_first_of("\t\r") == 0 ? "'" : "") + QString::fromStdString(text).replace(formula, "\\1'");
    return (cell.contains(special) ? '"' + cell.replace('"', "\"\"") + '"' : cell).toStdString();
}

} // namespace

Exported exportCsv(const ExportRequest& request) {
    ExportFile file(request, request.path, ExportFile::Packing::GzipByName);
    file.write("attempt,rank,step,seconds,metric,value\n");
    std::map<std::string, std::string> cells;
    for (const AttemptOutline& attempt : outlineAttempts(request.run)) {
        readPoints(request, attempt, [&](const PointBatch& batch) {
            std::string& metric = cells[batch.metric];
            if (metric.empty()) {
                metric = ',' + textCell(batch.metric) + ',';
            }
            const std::string whose =
                std::to_string(attempt.number) + ',' + (batch.rank == wholeRun ? "" : std::to_string(batch.rank)) + ',';
            for (const Point& point : batch.points) {
                file.write(whose + std::to_string(point.step) + ',');
                file.write(QByteArray::number(point.seconds, 'f', 6).toStdString());
                file.write(metric);
                file.write((std::isnan(point.value) ? "nan" : exactText(point.value)) + '\n');
            }
        });
    }
    request.requireStepsFound(!cells.empty());
    file.commit();
    return Exported::to(request.path);
}

} // namespace paceline
