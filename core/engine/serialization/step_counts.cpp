#include "core/engine/serialization/step_counts.h"

namespace paceline {

bool hasStepCount(const NamedTensors& tensors, const std::string& countsName, const std::string& parameter) {
    const std::string prefix = countsName.substr(0, countsName.rfind('/'));
    return tensors.contains(prefix + "/exp_avg/" + parameter);
}

void alignStepCounts(NamedTensors& saved, const std::vector<std::string>& modelOrder,
                     const TrackedParameters& tracked) {
    for (auto& [name, tensor] : saved) {
        if (!isStepCounts(name)) {
            continue;
        }
        const std::vector<double> counts = toDoubles(tensor);
        std::map<std::string, double> countByParameter;
        for (const std::string& parameter : modelOrder) {
            const size_t nextCount = countByParameter.size();
            if (nextCount < counts.size() && hasStepCount(saved, name, parameter)) {
                countByParameter.emplace(parameter, counts[nextCount]);
            }
        }
        std::vector<double> aligned;
        for (const size_t index : tracked.indices()) {
            aligned.push_back(countByParameter[tracked.all()[index].name]);
        }
        tensor = at::tensor(aligned, at::kDouble);
    }
}

} // namespace paceline
