#include "core/diagnosis/diagnosis.h"

#include "core/diagnosis/rules.h"
#include "core/support/wording.h"

#include <algorithm>

namespace paceline {
namespace {

/// One rank's slow data loader triggers both the straggler rule and the data rule. The user should read of it once.
void removeRepeatedLoaderDiagnosis(std::vector<Diagnosis>& diagnoses) {
    const auto straggler = std::ranges::find(diagnoses, QString("data_loading"), &Diagnosis::cause);
    if (straggler == diagnoses.end()) {
        return;
    }
    const std::optional<int> rank = straggler->rank;
    std::erase_if(diagnoses, [&](const Diagnosis& other) { return other.kind == "data" && other.rank == rank; });
}

} // namespace

QString Diagnosis::text() const {
    return wording(message("diagnosis", "%1 %2").arg(finding).arg(remedy));
}

QJsonObject Diagnosis::toJson() const {
    return {{"kind", kind},
            {"cause", cause},
            {"finding", QString::fromStdString(finding.english())},
            {"remedy", QString::fromStdString(remedy.english())},
            {"setting", setting.isEmpty() ? QJsonValue() : setting},
            {"value", value.isEmpty() ? QJsonValue() : value},
            {"rank", rank ? QJsonValue(*rank) : QJsonValue()},
            {"attempt", attempt},
            {"step", step},
            {"from", from},
            {"to", to},
            {"severe", severe},
            {"past", past}};
}

std::vector<Diagnosis> diagnose(const RunData& data) {
    std::vector<Diagnosis> diagnoses;
    const std::vector<Incident> incidents = data.state().incidents();
    for (const auto rule : {findHang, findBlowUp, findDrift}) {
        if (std::optional<Diagnosis> diagnosis = rule(data, incidents)) {
            diagnoses.push_back(std::move(*diagnosis));
        }
    }
    const std::vector<MeasuredInterval> intervals = measureIntervals(data);
    for (const auto rule : {findStraggler, findDataBottleneck, findLinkBottleneck}) {
        for (const MeasuredInterval& interval : intervals) {
            if (std::optional<Diagnosis> diagnosis = rule(data, interval)) {
                diagnoses.push_back(std::move(*diagnosis));
                break;
            }
        }
    }
    removeRepeatedLoaderDiagnosis(diagnoses);
    std::ranges::stable_sort(diagnoses, {},
                             [](const Diagnosis& diagnosis) { return std::pair(diagnosis.past, !diagnosis.severe); });
    return diagnoses;
}

} // namespace paceline
