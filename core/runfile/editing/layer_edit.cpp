#include "core/runfile/editing/layer_edit.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/training/layers/layer_graph.h"

#include <QMap>

namespace paceline {
namespace {

KeyPath placementRulesPath() {
    return {"model_parallel", "layer_placement"};
}

std::vector<LayerEntry> entriesOfText(const QString& text) {
    return layerEntries(parseYaml(text).root);
}

LayerEntry entryOfText(const QString& text, size_t index) {
    const std::vector<LayerEntry> entries = entriesOfText(text);
    if (index >= entries.size()) {
        throw Failure(message("no_such_layer", "There is no layer %1.").arg(index));
    }
    return entries[index];
}

QString layerTypeOf(const YamlNode& entry) {
    const YamlNode& type = entry.child("type") != nullptr ? *entry.child("type") : entry;
    try {
        return readValue(layerTypeField(), type).toString();
    } catch (const Failure&) {
        return type.text;
    }
}

YamlNode startingLayer(const QString& type) {
    static const QMap<QString, QString> starts = {{"out_features", "128"},   {"out_channels", "32"},
                                                  {"kernel_size", "2"},      {"nhead", "4"},
                                                  {"num_embeddings", "256"}, {"embedding_dim", "128"}};
    YamlNode entry;
    entry.set({"type"}, YamlNode::scalar(type));
    for (const Field& field : layerFields(type)) {
        if (field.required) {
            entry.set({field.key}, YamlNode::scalar(starts.value(field.key, "1")));
        }
    }
    if (type == "conv2d") {
        entry.set({"kernel_size"}, YamlNode::scalar("3"));
        entry.set({"padding"}, YamlNode::scalar("1"));
    }
    return entry;
}

/// Names the layer in `text` if it has no name yet.
QString ensuredLayerName(QString& text, size_t index) {
    const std::vector<LayerEntry> entries = entriesOfText(text);
    const LayerEntry entry = entryOfText(text, index);
    QString name = entry.name;
    for (size_t number = index; name.isEmpty(); ++number) {
        const QString candidate = entry.type + "_" + QString::number(number);
        name = std::ranges::count(entries, candidate, &LayerEntry::name) == 0 ? candidate : QString();
    }
    text = withValue(text, layerPath(index) << "name", YamlNode::scalar(name));
    return name;
}

QString withInputNames(const QString& text, size_t index, const QStringList& names) {
    YamlNode list;
    list.kind = YamlNode::Kind::List;
    std::ranges::transform(names, std::back_inserter(list.children), YamlNode::scalar);
    const KeyPath path = layerPath(index) << "inputs";
    return names.isEmpty() ? withoutValue(text, path) : withValue(text, path, list);
}

/// `renamed` is given each rule's layer, without the number of a copy, and returns nothing to drop the rule.
QString withPlacementKeys(const QString& text, const std::function<QString(const QString&)>& renamed) {
    const YamlNode root = parseYaml(text).root;
    const YamlNode* given = root.find(placementRulesPath());
    if (given == nullptr || !given->isMap()) {
        return text;
    }
    // By way of keys that no layer has, since one rule may take another's.
    QString edited = text;
    QStringList moved;
    for (const YamlNode& rule : given->children) {
        const QString layer = rule.key.section('.', 0, 0);
        if (const QString wanted = renamed(layer); wanted.isEmpty()) {
            edited = withoutValue(edited, placementRulesPath() << rule.key);
        } else if (wanted != layer) {
            moved << wanted + rule.key.sliced(layer.size());
            edited = withKey(edited, placementRulesPath() << rule.key, "to/" + moved.last());
        }
    }
    for (const QString& key : moved) {
        edited = withKey(edited, placementRulesPath() << "to/" + key, key);
    }
    return edited;
}

/// The number that a placement calls each entry's first copy by, and then their count: every repeat has its own.
std::vector<int> firstNodesOf(const std::vector<LayerEntry>& entries) {
    std::vector<int> firsts(entries.size() + 1);
    for (size_t index = 0; index < entries.size(); ++index) {
        firsts[index + 1] = firsts[index] + entries[index].repeat;
    }
    return firsts;
}

/// `numberOf` returns a layer's new number, or -1 if it is gone.
QString withPlacementNumbers(const QString& text, const std::function<int(int)>& numberOf) {
    return withPlacementKeys(text, [&](const QString& layer) {
        bool numbered = false;
        const int number = numberOf(layer.toInt(&numbered));
        return !numbered ? layer : number < 0 ? QString() : QString::number(number);
    });
}

QString withLayerInserted(QString text, size_t index, const YamlNode& entry) {
    const size_t count = entriesOfText(text).size();
    text = withValue(count == 0 ? withoutValue(text, layersPath()) : text, layerPath(count), entry);
    return index >= count ? text : withLayerMoved(text, count, index);
}

/// Replaces a name in all inputs; an empty `to` removes it.
QString withReferencesRenamed(QString text, const QString& from, const QString& to) {
    const std::vector<LayerEntry> entries = entriesOfText(text);
    for (size_t index = 0; index < entries.size(); ++index) {
        if (QStringList names = entries[index].inputNames; names.contains(from)) {
            std::ranges::replace(names, from, to);
            names.removeAll(QString());
            names.removeDuplicates();
            text = withInputNames(text, index, names);
        }
    }
    return text;
}

bool isReferredTo(const QString& text, const QString& name) {
    return std::ranges::any_of(entriesOfText(text),
                               [&](const LayerEntry& other) { return other.inputNames.contains(name); });
}

} // namespace

std::vector<LayerEntry> layerEntries(const YamlNode& root) {
    const YamlNode* list = root.find(layersPath());
    std::vector<LayerEntry> entries;
    QMap<QString, int> named;
    for (size_t index = 0; list != nullptr && list->isList() && index < list->children.size(); ++index) {
        const YamlNode& node = list->children[index];
        LayerEntry entry{
            layerTypeOf(node), node.child("name") != nullptr ? node.child("name")->text : "", {}, {}, node};
        if (const YamlNode* repeat = node.child("repeat")) {
            entry.repeat = std::clamp(repeat->text.toInt(), 1, static_cast<int>(mostGraphNodes));
        }
        if (const YamlNode* inputs = node.child("inputs")) {
            entry.inputNames = QString(inputs->text).remove(' ').split(',', Qt::SkipEmptyParts);
            std::ranges::transform(inputs->children, std::back_inserter(entry.inputNames), &YamlNode::text);
        }
        for (const QString& name : entry.inputNames) {
            if (named.contains(name)) {
                entry.inputs.push_back(named[name]);
            }
        }
        if (entry.inputNames.isEmpty()) {
            entry.inputs = {static_cast<int>(index) - 1};
        }
        if (!entry.name.isEmpty()) {
            named[entry.name] = static_cast<int>(index);
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

QString withLayerAdded(const QString& text, size_t index, const QString& type) {
    const std::vector<LayerEntry> entries = entriesOfText(text);
    QString edited = withLayerInserted(text, index, startingLayer(type));
    if (index == 0 || index >= entries.size() || !entries[index].inputNames.contains(entries[index - 1].name)) {
        return edited;
    }
    // It stands on the line between two layers, of which the second names the first.
    QStringList names = entries[index].inputNames;
    std::ranges::replace(names, entries[index - 1].name, ensuredLayerName(edited, index));
    return withInputNames(edited, index + 1, names);
}

QString withoutLayer(const QString& text, size_t index) {
    const LayerEntry gone = entryOfText(text, index);
    const std::vector<LayerEntry> entries = entriesOfText(text);
    const auto own = static_cast<int>(index);
    const int source = gone.inputs.empty() ? own - 1 : std::ranges::max(gone.inputs);
    QString edited = text;
    const auto sourceName = [&] { return source < 0 ? QString() : ensuredLayerName(edited, size_t(source)); };
    if (!gone.name.isEmpty() && isReferredTo(text, gone.name)) {
        const QString name = sourceName();
        edited = withReferencesRenamed(edited, gone.name, name);
    }
    if (source != own - 1 && index + 1 < entries.size() && entries[index + 1].inputNames.isEmpty()) {
        const QString name = sourceName();
        edited = withInputNames(edited, index + 1, {name});
    }
    edited = withPlacementKeys(edited, [&](const QString& layer) { return layer == gone.name ? QString() : layer; });
    const int first = firstNodesOf(entries)[index];
    edited = withPlacementNumbers(edited, [&](int node) {
        return node < first ? node : node < first + gone.repeat ? -1 : node - gone.repeat;
    });
    return withoutValue(edited, layerPath(index));
}

QString withLayerMoved(const QString& text, size_t from, size_t to) {
    const QString edited = withEntryMoved(text, layersPath(), from, to);
    const int count = entryOfText(text, from).repeat;
    const int source = firstNodesOf(entriesOfText(text))[from];
    const int target = firstNodesOf(entriesOfText(edited))[to];
    return withPlacementNumbers(edited, [&](int node) {
        const int without = node - (node >= source ? count : 0);
        return node >= source && node < source + count ? target + node - source
                                                       : without + (without >= target ? count : 0);
    });
}

QString withLayerType(const QString& text, size_t index, const QString& type) {
    const LayerEntry entry = entryOfText(text, index);
    if (entry.type == type) {
        return text;
    }
    const std::vector<Field> fields = layerFields(type);
    QString edited = withValue(text, layerPath(index) << "type", YamlNode::scalar(type));
    for (const YamlNode& option : startingLayer(type).children) {
        edited = entry.node.child(option.key) != nullptr ? edited
                                                         : withValue(edited, layerPath(index) << option.key, option);
    }
    for (const YamlNode& option : entry.node.children) {
        if (std::ranges::count(fields, layerOptionName(type, option.key), &Field::key) == 0) {
            edited = withoutValue(edited, layerPath(index) << option.key);
        }
    }
    return edited;
}

QString withLayerName(const QString& text, size_t index, const QString& name) {
    const QString old = entryOfText(text, index).name;
    if (name == old) {
        return text;
    }
    if (name.isEmpty() && isReferredTo(text, old)) {
        throw Failure(message("layer_name_needed", "Other layers take '%1' by its name, so it needs one.").arg(old));
    }
    if (!name.isEmpty() && std::ranges::count(entriesOfText(text), name, &LayerEntry::name) > 0) {
        throw Failure(message("layer_name_taken", "Two layers are named '%1'. Rename one.").arg(name));
    }
    const KeyPath path = layerPath(index) << "name";
    const QString edited = name.isEmpty() ? withoutValue(text, path) : withValue(text, path, YamlNode::scalar(name));
    const QString key = name.isEmpty() ? QString::number(firstNodesOf(entriesOfText(text))[index]) : name;
    return old.isEmpty() ? edited
                         : withPlacementKeys(withReferencesRenamed(edited, old, name),
                                             [&](const QString& layer) { return layer == old ? key : layer; });
}

QString withLayerInput(const QString& text, size_t from, size_t to) {
    const LayerEntry target = entryOfText(text, to);
    if (!target.joins() && from + 1 == to) {
        return withInputNames(text, to, {});
    }
    QString edited = text;
    QStringList names = target.joins() ? target.inputNames : QStringList();
    const QString name = ensuredLayerName(edited, from);
    const bool previousToo = target.joins() && names.isEmpty() && from + 1 != to;
    if (names.removeAll(name) == 0) {
        names << name;
    }
    if (previousToo) {
        names << ensuredLayerName(edited, to - 1);
    }
    return withInputNames(edited, to, names);
}

QString withLayersJoined(const QString& text, size_t from, size_t to, const QString& type) {
    QString edited = text;
    const QString first = ensuredLayerName(edited, from);
    const QString second = ensuredLayerName(edited, to);
    return withInputNames(withLayerAdded(edited, to + 1, type), to + 1, {first, second});
}

} // namespace paceline
