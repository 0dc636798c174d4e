#pragma once

// Reads parsed JSON into the structs that list their fields, as fields.h describes.
//
// The window and the command line get their JSON from Qt, and the engine gets it from Python. Each wraps its values in
// a `Node` with these members:
//
//     bool isList(), isObject()
//     bool read(T&)             for bool, int64_t, double and each type of text; false if the value is something else
//     Node member(key)          a null node if there is no such key
//     forEachItem(visit)        calls visit(Node)
//     forEachMember(visit)      calls visit(key as a Node, Node)
//
// Unknown keys are skipped. A member whose key is missing, or has a value of another type, keeps its initial value. So
// a release can read what earlier releases stored.

#include "core/base/fields.h"

#include <cstdlib>
#include <string>

namespace paceline {

/// Returns false, and leaves `target` alone, if the node holds another type.
template <typename Node, typename T>
bool readJson(const Node& node, T& target);

namespace json_reading {

template <typename Node>
struct FieldReader {
    const Node& object;

    template <typename T>
    void operator()(std::string_view key, T& member, Stored /*stored*/ = Stored::Always) const {
        readJson(object.member(key), member);
    }
    template <typename T>
    void whole(T& json) const {
        object.read(json);
    }
};

/// Reads a `Value`, and assigns it to an optional, a variant, or a narrower number.
template <typename Value, typename Node, typename T>
bool readAs(const Node& node, T& target) {
    Value value{};
    if (!readJson(node, value)) {
        return false;
    }
    target = static_cast<T>(std::move(value));
    return true;
}

template <typename Node, typename Enum>
bool readEnum(const Node& node, Enum& target) {
    if constexpr (SpelledEnum<Enum>) {
        std::string word;
        if (node.read(word)) {
            const std::optional<Enum> parsed = parseSpelling<Enum>(word);
            target = parsed.value_or(target);
            return parsed.has_value();
        }
    }
    return readAs<int64_t>(node, target);
}

template <typename Node, typename... Alternatives>
bool readFirstThatFits(const Node& node, std::variant<Alternatives...>& target) {
    return (readAs<Alternatives>(node, target) || ...);
}

/// An item of another type, such as null, keeps its place as a default value. The list fits if any item does.
template <typename Node, typename List>
bool readList(const Node& node, List& target) {
    List items;
    bool anyFits = false;
    node.forEachItem([&](const Node& itemNode) {
        typename List::value_type item{};
        anyFits |= readJson(itemNode, item);
        items.push_back(std::move(item));
    });
    if (!anyFits && !items.empty()) {
        return false;
    }
    target = std::move(items);
    return true;
}

template <typename Node, typename Key, typename Value>
void readMap(const Node& node, std::map<Key, Value>& target) {
    target.clear();
    node.forEachMember([&](const Node& keyNode, const Node& valueNode) {
        Key key{};
        if constexpr (std::is_integral_v<Key>) {
            std::string digits;
            keyNode.read(digits);
            key = static_cast<Key>(std::strtoll(digits.c_str(), nullptr, 10));
        } else {
            keyNode.read(key);
        }
        readJson(valueNode, target[key]);
    });
}

} // namespace json_reading

template <typename Node, typename T>
bool readJson(const Node& node, T& target) {
    using namespace json_reading;
    if constexpr (requires { node.read(target); }) {
        return node.read(target);
    } else if constexpr (std::is_integral_v<T>) {
        return readAs<int64_t>(node, target);
    } else if constexpr (std::is_enum_v<T>) {
        return readEnum(node, target);
    } else if constexpr (isOptional<T>) {
        return readAs<typename T::value_type>(node, target);
    } else if constexpr (isA<std::variant, T>) {
        return readFirstThatFits(node, target);
    } else if constexpr (isA<std::map, T>) {
        if (node.isObject()) {
            readMap(node, target);
        }
        return node.isObject();
    } else if constexpr (requires { typename T::value_type; }) {
        return node.isList() && readList(node, target);
    } else {
        if (node.isObject()) {
            const FieldReader<Node> reader{node};
            T::fields(target, reader);
        }
        return node.isObject();
    }
}

} // namespace paceline
