#include "core/engine/serialization/step_counts.h"

namespace paceline {

bool hasStepCount(const NamedTensors& tensors, const std::string& counts, const std::string& parameter) {
    return tensors.contains(counts.substr(0, counts.rfind('/')) + "/exp_avg/" + parameter);
}

void alignStepCounts(NamedTensors& saved, const std::vector<std::string>& modelOrder,
                     const TrackedParameters& tracked) {
    for (auto& [name, tensor] : saved) {
        if (!isStepCounts(name)) {
            continue;
        }
        const std::vector<double> counts = valuesOf(tensor);
        std::map<std::string, double> byName;
        for (const std::string& parameter : modelOrder) {
            if (byName.size() < counts.size() && hasStepCount(saved, name, parameter)) {
                byName.emplace(parameter, counts[byName.size()]);
            }
        }
        std::vector<double> aligned;
        for (const size_t index : tracked.indices()) {
            aligned.push_back(byName[tracked.all()[index].name]);
        }
        tensor = at::tensor(aligned, at::kDouble);
    }
}

} // namespace paceline
