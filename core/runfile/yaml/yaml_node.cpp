#include "core/runfile/yaml/yaml_node.h"

#include "core/base/json_text.h"
#include "core/base/message.h"

#include <QRegularExpression>

namespace paceline {
namespace {

/// The keys of this mapping are the numbers and names of layers, which would otherwise be taken for list indices.
const QString layerPlacementKey = "layer_placement";

bool isListIndex(const QString& part) {
    return !part.isEmpty() && std::ranges::all_of(part, [](QChar letter) { return letter >= '0' && letter <= '9'; });
}

QString quotedText(const QString& text) {
    return QString::fromStdString(JsonText::quoted(text.toStdString()));
}

/// Turns 1e-3 into 1.0e-3. Users' scripts read run files too, and PyYAML takes the former for a string.
QString withPointBeforeExponent(QString text) {
    static const QRegularExpression bareExponent(R"(\A([-+]?\d+)([eE][-+]\d+)\z)");
    return text.replace(bareExponent, R"(\1.0\2)");
}

bool isJsonNumberOrBool(const QString& text) {
    // It matches true, -3, 0.5 and 1e-3, but not +3, .5 or 007.
    static const QRegularExpression literal(R"(\A(true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)\z)");
    return text.contains(literal);
}

bool isSafeWithoutQuotes(const QString& text) {
    // It matches ./data, --lr=3, cuda:0 and two words, but not null, "a: b" or "- a".
    static const QRegularExpression safe(
        R"(\A(?!(?:null|Null|NULL|~)\z)(?:[\w/.~+]|-\w)(?:[\w/.~+@=-]|:(?=\w)| (?=\w))*\z)");
    return text.contains(safe);
}

QString taggedText(const TypedScalar& scalar) {
    return quotedText("!!" + scalar.tag + " " + scalar.text);
}

QString scalarText(const YamlNode& node, FlowStyle style) {
    const std::optional<TypedScalar> typed = node.typedValue();
    const bool canBeBare = style.json ? isJsonNumberOrBool(node.text) : (typed || isSafeWithoutQuotes(node.text));
    if (!node.quoted && canBeBare) {
        return withPointBeforeExponent(node.text);
    }
    if (style.keepTypes && typed) {
        return isJsonNumberOrBool(typed->text) ? withPointBeforeExponent(typed->text) : taggedText(*typed);
    }
    return quotedText(node.text);
}

/// Compares the two nodes' kinds, keys and typed values, but not their children.
bool haveSameTypes(const YamlNode& left, const YamlNode& right) {
    const std::optional<TypedScalar> typedKey = left.typedKey();
    const bool sameKey = typedKey == right.typedKey() && (typedKey || left.key == right.key);
    return left.kind == right.kind && sameKey && left.typedValue() == right.typedValue();
}

} // namespace

KeyPath splitKey(const QString& key) {
    KeyPath path = QString(key).replace('[', '.').remove(']').split('.');
    // A placement rule names one copy of a repeated layer as the state dict does. So the path of
    // model_parallel.layer_placement.blocks.5 is {model_parallel, layer_placement, blocks.5}.
    if (path.size() > 3 && path[1] == layerPlacementKey && isListIndex(path[3])) {
        const QString copyNumber = path.takeAt(3);
        path[2] += "." + copyNumber;
    }
    return path;
}

QString joinKey(const KeyPath& path) {
    QString key;
    for (const QString& part : path) {
        if (isListIndex(part)) {
            key += "[" + part + "]";
        } else if (key.isEmpty()) {
            key = part;
        } else {
            key += "." + part;
        }
    }
    return key;
}

YamlNode YamlNode::scalar(const QString& text) {
    YamlNode node;
    node.kind = Kind::Scalar;
    node.text = text;
    return node;
}

YamlNode YamlNode::list(const QStringList& texts) {
    YamlNode node;
    node.kind = Kind::List;
    for (const QString& text : texts) {
        node.children.push_back(scalar(text));
    }
    return node;
}

const YamlNode* YamlNode::child(const QString& part) const {
    if (isList()) {
        constexpr qsizetype maxIndexDigits = 8; // A longer index could overflow.
        const bool exists = isListIndex(part) && part.size() <= maxIndexDigits && part.toULong() < children.size();
        return exists ? &children[part.toULong()] : nullptr;
    }
    const auto found = std::ranges::find(children, part, &YamlNode::key);
    return found == children.end() ? nullptr : &*found;
}

const YamlNode* YamlNode::find(const KeyPath& path) const {
    const YamlNode* node = this;
    for (const QString& part : path) {
        node = node->child(part);
        if (node == nullptr) {
            break;
        }
    }
    return node;
}

int YamlNode::lineOf(const KeyPath& path) const {
    const YamlNode* next = path.isEmpty() ? nullptr : child(path.first());
    return next != nullptr ? next->lineOf(path.mid(1)) : line;
}

std::optional<TypedScalar> YamlNode::typedValue() const {
    if (!isScalar() || quoted) {
        return std::nullopt;
    }
    std::optional<TypedScalar> typed = TypedScalar::parse(text);
    // A real null is a node of the kind Null, so a scalar that spells one is text.
    if (typed && typed->tag == "null") {
        return std::nullopt;
    }
    return typed;
}

std::optional<TypedScalar> YamlNode::typedKey() const {
    return keyQuoted ? std::nullopt : TypedScalar::parse(key);
}

QString YamlNode::keyText(FlowStyle style) const {
    const std::optional<TypedScalar> typed = typedKey();
    if (style.json) {
        return typed && style.keepTypes ? taggedText(*typed) : quotedText(key);
    }
    if (typed) {
        return key;
    }
    const bool wouldChangeType = style.keepTypes && TypedScalar::parse(key).has_value();
    return wouldChangeType || !isSafeWithoutQuotes(key) ? quotedText(key) : key;
}

QString YamlNode::flowText(FlowStyle style) const {
    if (isNull()) {
        return "null";
    }
    if (isScalar()) {
        return scalarText(*this, style);
    }
    // workload_config reaches Python with its YAML types, so its text must keep them. YAML output keeps them
    // everywhere, since an alias can make any mapping a part of workload_config.
    const FlowStyle childStyle{.json = style.json,
                               .keepTypes = style.keepTypes || !style.json || key == workloadConfigKey};
    QStringList items;
    for (const YamlNode& item : children) {
        const QString keyPrefix = isMap() ? item.keyText(childStyle) + ": " : QString();
        items << keyPrefix + item.flowText(childStyle);
    }
    return isMap() ? "{" + items.join(", ") + "}" : "[" + items.join(", ") + "]";
}

bool YamlNode::sameValue(const YamlNode& other, bool strict) const {
    if (strict && !haveSameTypes(*this, other)) {
        return false;
    }
    if (isScalar() || other.isScalar()) {
        if (kind != other.kind) {
            return false;
        }
        const bool haveSameTypedValue = strict && typedValue(); // haveSameTypes() has compared those.
        return text == other.text || haveSameTypedValue || flowText() == other.flowText();
    }
    const bool isListAgainstMap = !children.empty() && kind != other.kind;
    if (children.size() != other.children.size() || isListAgainstMap) {
        return false;
    }
    const bool strictChildren = strict || key == workloadConfigKey;
    const bool orderCounts = isList() || strictChildren;
    for (size_t index = 0; index < children.size(); ++index) {
        const YamlNode* partner = orderCounts ? &other.children[index] : other.child(children[index].key);
        if (partner == nullptr || !children[index].sameValue(*partner, strictChildren)) {
            return false;
        }
    }
    return true;
}

void YamlNode::set(const KeyPath& path, YamlNode value) {
    if (path.isEmpty()) {
        value.key = key;
        value.keyQuoted = keyQuoted;
        *this = std::move(value);
        return;
    }
    const QString& part = path.first();
    if (isScalar() && !isListIndex(part)) {
        // `optimizer: sgd` is short for `optimizer: {type: sgd}`.
        children = {*this};
        children.front().key = "type";
    }
    if (!isCollection()) {
        kind = isListIndex(part) && key != layerPlacementKey ? Kind::List : Kind::Map;
    }
    if (child(part) == nullptr) {
        if (isList() && part != QString::number(children.size())) {
            throw Failure(message("no_such_entry", "'%1' is no entry of this list. Use a number from 0 to %2.")
                              .arg(part)
                              .arg(children.size()));
        }
        YamlNode& added = children.emplace_back();
        added.key = isMap() ? part : QString();
        added.line = value.line;
    }
    const auto index = static_cast<size_t>(child(part) - children.data());
    children[index].set(path.mid(1), std::move(value));
}

void YamlNode::remove(const KeyPath& path) {
    const YamlNode* next = path.isEmpty() ? nullptr : child(path.first());
    if (next == nullptr) {
        return;
    }
    const auto position = children.begin() + (next - children.data());
    if (path.size() == 1) {
        children.erase(position);
    } else {
        position->remove(path.mid(1));
    }
}

} // namespace paceline
