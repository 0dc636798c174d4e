#include "core/diagnosis/diagnosis.h"

#include "core/diagnosis/evidence.h"
#include "core/support/wording.h"

namespace paceline {

QString Diagnosis::text() const {
    return wording(message("diagnosis", "%1 %2").arg(finding).arg(remedy));
}

QJsonObject Diagnosis::toJson() const {
    const auto orNull = [](const QString& given) { return given.isEmpty() ? QJsonValue() : given; };
    return {{"kind", kind},
            {"cause", cause},
            {"finding", QString::fromStdString(finding.english())},
            {"remedy", QString::fromStdString(remedy.english())},
            {"setting", orNull(setting)},
            {"value", orNull(value)},
            {"rank", rank ? QJsonValue(*rank) : QJsonValue()},
            {"attempt", attempt},
            {"step", step},
            {"from", from},
            {"to", to},
            {"severe", severe},
            {"past", past}};
}

std::vector<Diagnosis> diagnose(const RunData& data) {
    std::vector<Diagnosis> found;
    const auto add = [&](std::optional<Diagnosis> one) {
        if (one) {
            found.push_back(std::move(*one));
        }
        return one.has_value();
    };
    const std::vector<Incident> incidents = data.state().incidents();
    add(findHang(data, incidents));
    add(findBlowUp(data, incidents));
    add(findDrift(data, incidents));
    const std::vector<PaceStretch> stretches = paceStretches(data);
    for (const auto rule : {findStraggler, findDataBound, findLinkBound}) {
        for (const PaceStretch& stretch : stretches) {
            if (add(rule(data, stretch))) {
                break;
            }
        }
    }
    // One rank's slow loader is told once.
    const auto ofLoader = std::ranges::find(found, QString("data_loading"), &Diagnosis::cause);
    if (const std::optional<int> rank = ofLoader == found.end() ? std::nullopt : ofLoader->rank) {
        std::erase_if(found, [&](const Diagnosis& one) { return one.kind == "data" && one.rank == rank; });
    }
    std::ranges::stable_sort(found, {}, [](const Diagnosis& one) { return std::pair(one.past, !one.severe); });
    return found;
}

} // namespace paceline
