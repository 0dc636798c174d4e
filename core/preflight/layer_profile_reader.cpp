#include "core/preflight/layer_profile_reader.h"

namespace paceline {
namespace {

template <typename Number>
std::vector<Number> numbersOf(const QJsonValue& list) {
    std::vector<Number> numbers;
    std::ranges::for_each(list.toArray(),
                          [&](const QJsonValue& one) { numbers.push_back(static_cast<Number>(one.toDouble())); });
    return numbers;
}

PlanNode surveyedNode(const QJsonValue& entry) {
    const auto text = [](const QJsonValue& value) { return value.toString().toStdString(); };
    PlanNode node{text(entry["name"]),
                  text(entry["type"]),
                  {},
                  numbersOf<int>(entry["inputs"]),
                  numbersOf<int64_t>(entry["shape"]),
                  text(entry["dtype"]),
                  entry["has_gradient"].toBool()};
    std::ranges::transform(entry["keys"].toArray(), std::back_inserter(node.keys), text);
    for (const QJsonValue tensor : entry["tensors"].toArray()) {
        node.tensors.push_back({text(tensor["name"]), tensor["values"].toInteger(), tensor["bytes"].toInteger(),
                                tensor["trained"].toBool()});
    }
    node.keptBytes = entry["kept_bytes"].toInteger();
    node.splitting = static_cast<Splitting>(entry["splitting"].toInt());
    node.inFeatures = entry["in_features"].toInteger();
    node.heads = entry["heads"].toInteger();
    node.hidden = entry["hidden"].toInteger();
    node.normFirst = entry["norm_first"].toBool();
    return node;
}

} // namespace

std::shared_ptr<const PlanBasis> basisOf(const TrialRecord& record) {
    if (record.survey.isEmpty()) {
        return nullptr;
    }
    const QJsonObject& layout = record.data.state().layout;
    auto basis = std::make_shared<PlanBasis>();
    basis->model.inputShape = numbersOf<int64_t>(record.survey["input_shape"]);
    std::ranges::transform(record.survey["nodes"].toArray(), std::back_inserter(basis->model.nodes), surveyedNode);
    for (const QJsonValue rank : layout["ranks"].toArray()) {
        const QJsonValue largest = rank["max_batch_size"];
        basis->ranks.append({rank["host"].toString(), rank["device"].toString(),
                             largest.isDouble() ? std::optional(largest.toInteger()) : std::nullopt});
    }
    for (const QJsonValue member : record.survey["members"].toArray()) {
        basis->modelGroup.push_back(DeviceProfile::fromFigures(numbersOf<double>(member["figures"])));
    }
    std::ranges::transform(layout["model_parallel"]["replicas"].toArray(), std::back_inserter(basis->replicas),
                           numbersOf<int>);
    basis->microSamples = layout["model_parallel"]["micro_samples"].toInteger();
    return basis;
}

} // namespace paceline
