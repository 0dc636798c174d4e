#include "core/runfile/yaml/yaml_node.h"

#include "core/base/json_text.h"

#include <QRegularExpression>

namespace paceline {
namespace {

bool isIndex(const QString& step) {
    return !step.isEmpty() && std::ranges::all_of(step, [](QChar letter) { return letter >= '0' && letter <= '9'; });
}

QString quotedText(const QString& text) {
    return QString::fromStdString(JsonText::quoted(text.toStdString()));
}

/// Python's YAML reads 1e-3 as a string, and run files are read by users' scripts too.
QString withPointBeforeExponent(QString text) {
    static const QRegularExpression bareExponent(R"(\A([-+]?\d+)([eE][-+]\d+)\z)");
    return text.replace(bareExponent, R"(\1.0\2)");
}

bool isJsonWord(const QString& text) {
    static const QRegularExpression word(R"(\A(true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)\z)");
    return text.contains(word);
}

bool isBareText(const QString& text) {
    static const QRegularExpression bare(
        R"(\A(?!(?:null|Null|NULL|~)\z)(?:[\w/.~+]|-\w)(?:[\w/.~+@=-]|:(?=\w)| (?=\w))*\z)");
    return text.contains(bare);
}

QString taggedText(const TypedScalar& scalar) {
    return quotedText("!!" + scalar.tag + " " + scalar.text);
}

QString scalarText(const YamlNode& node, bool json, bool typed) {
    const std::optional<TypedScalar> value = node.typedValue();
    if (!node.quoted && (json ? isJsonWord(node.text) : value || isBareText(node.text))) {
        return withPointBeforeExponent(node.text);
    }
    if (typed && value) {
        return isJsonWord(value->text) ? withPointBeforeExponent(value->text) : taggedText(*value);
    }
    return quotedText(node.text);
}

} // namespace

KeyPath splitKey(const QString& key) {
    KeyPath path = QString(key).replace('[', '.').remove(']').split('.');
    // One copy of a repeated layer is named as in the state dict: blocks.5.
    if (path.size() > 3 && path[1] == "layer_placement" && isIndex(path[3])) {
        const QString copy = path.takeAt(3);
        path[2] += "." + copy;
    }
    return path;
}

QString joinKey(const KeyPath& path) {
    QString key;
    for (const QString& step : path) {
        key += isIndex(step) ? "[" + step + "]" : (key.isEmpty() ? "" : ".") + step;
    }
    return key;
}

YamlNode YamlNode::scalar(const QString& text) {
    YamlNode node;
    node.kind = Kind::Scalar;
    node.text = text;
    return node;
}

const YamlNode* YamlNode::child(const QString& step) const {
    if (isList()) {
        return isIndex(step) && step.size() < 9 && step.toULong() < children.size() ? &children[step.toULong()]
                                                                                    : nullptr;
    }
    const auto found = std::ranges::find(children, step, &YamlNode::key);
    return found == children.end() ? nullptr : &*found;
}

const YamlNode* YamlNode::find(const KeyPath& path) const {
    const YamlNode* node = this;
    for (const QString& step : path) {
        node = node != nullptr ? node->child(step) : nullptr;
    }
    return node;
}

int YamlNode::lineOf(const KeyPath& path) const {
    const YamlNode* next = path.isEmpty() ? nullptr : child(path.first());
    return next != nullptr ? next->lineOf(path.mid(1)) : line;
}

std::optional<TypedScalar> YamlNode::typedValue() const {
    const std::optional<TypedScalar> value = isScalar() && !quoted ? TypedScalar::of(text) : std::nullopt;
    return value && value->tag != "null" ? value : std::nullopt; // A null is a node of another kind.
}

std::optional<TypedScalar> YamlNode::typedKey() const {
    return keyQuoted ? std::nullopt : TypedScalar::of(key);
}

QString YamlNode::keyText(bool json, bool typed) const {
    if (const std::optional<TypedScalar> value = typedKey(); value && (typed || !json)) {
        return json ? taggedText(*value) : key;
    }
    return json || !isBareText(key) || (typed && TypedScalar::of(key)) ? quotedText(key) : key;
}

QString YamlNode::flowText(bool json, bool typed) const {
    if (isNull() || isScalar()) {
        return isNull() ? "null" : scalarText(*this, json, typed);
    }
    // A mapping that an alias shares may be a workload_config's too, so YAML keeps quotes everywhere.
    const bool within = typed || !json || key == workloadConfigKey;
    QStringList items;
    for (const YamlNode& item : children) {
        items << (isMap() ? item.keyText(json, within) + ": " : QString()) + item.flowText(json, within);
    }
    return isMap() ? "{" + items.join(", ") + "}" : "[" + items.join(", ") + "]";
}

bool YamlNode::sameValue(const YamlNode& other, bool typed) const {
    if (typed && (kind != other.kind || typedKey() != other.typedKey() || typedValue() != other.typedValue() ||
                  (key != other.key && !typedKey()))) {
        return false;
    }
    if (isScalar() || other.isScalar()) {
        return kind == other.kind && (text == other.text || (typed && typedValue()) || flowText() == other.flowText());
    }
    if (children.size() != other.children.size() || (!children.empty() && kind != other.kind)) {
        return false;
    }
    const bool within = typed || key == workloadConfigKey;
    for (size_t i = 0; i < children.size(); ++i) {
        const YamlNode* partner = isList() || within ? &other.children[i] : other.child(children[i].key);
        if (partner == nullptr || !children[i].sameValue(*partner, within)) {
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
    const QString& step = path.first();
    if (isScalar() && !isIndex(step)) {
        // `optimizer: sgd` is short for `optimizer: {type: sgd}`.
        children = {*this};
        children.front().key = "type";
    }
    if (!isList() && !isMap()) {
        // That one mapping has numbers for keys.
        kind = isIndex(step) && key != "layer_placement" ? Kind::List : Kind::Map;
    }
    if (child(step) == nullptr) {
        if (isList() && step != QString::number(children.size())) {
            throw Failure(message("no_such_entry", "'%1' is no entry of this list. Use a number from 0 to %2.")
                              .arg(step)
                              .arg(children.size()));
        }
        children.emplace_back();
        children.back().key = isMap() ? step : QString();
        children.back().line = value.line;
    }
    children[static_cast<size_t>(child(step) - children.data())].set(path.mid(1), std::move(value));
}

void YamlNode::remove(const KeyPath& path) {
    if (const YamlNode* next = path.isEmpty() ? nullptr : child(path.first())) {
        const auto place = children.begin() + (next - children.data());
        if (path.size() == 1) {
            children.erase(place);
        } else {
            place->remove(path.mid(1));
        }
    }
}

} // namespace paceline
