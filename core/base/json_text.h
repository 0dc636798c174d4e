#pragma once

#include "core/base/message.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace paceline {

/// Writes one JSON object. It is for the engine, which is built on hosts that have no JSON library, and whose heartbeat
/// must not wait for Python's.
class JsonText {
public:
    /// The object of a struct that lists its fields, as fields.h describes.
    template <HasFields T>
    static JsonText of(const T& value) {
        JsonText object;
        if constexpr (Tagged<T>) {
            object.add("type", T::type);
        }
        const auto addField = [&object](std::string_view key, const auto& member, Stored stored = Stored::Always) {
            object.addField(key, member, stored);
        };
        T::fields(value, addField);
        return object;
    }

    /// A number that isn't finite becomes null.
    template <typename T>
    JsonText& add(std::string_view key, const T& value) {
        return addRaw(key, encode(value));
    }

    [[nodiscard]] std::string str() const { return "{" + members_ + "}"; }
    static std::string quoted(std::string_view text);

private:
    template <typename T>
    void addField(std::string_view key, const T& member, Stored stored) {
        if constexpr (std::is_enum_v<T>) {
            addRaw(key, stored == Stored::AsNumber ? encode(static_cast<int>(member)) : encode(member));
        } else if constexpr (isOptional<T>) {
            addStored(key, encode(member), member ? Stored::Always : stored);
        } else {
            addStored(key, encode(member), stored);
        }
    }

    template <typename T>
    static std::string encode(const T& value) {
        if constexpr (std::is_convertible_v<T, std::string_view>) {
            return quoted(value);
        } else if constexpr (std::is_same_v<T, JsonText>) {
            return value.str();
        } else if constexpr (std::is_same_v<T, bool>) {
            return value ? "true" : "false";
        } else if constexpr (std::is_integral_v<T>) {
            return std::to_string(value);
        } else if constexpr (std::is_floating_point_v<T>) {
            return encodeNumber(value);
        } else if constexpr (SpelledEnum<T>) {
            return quoted(spellingOf(value));
        } else if constexpr (std::is_enum_v<T>) {
            return std::to_string(static_cast<int>(value));
        } else if constexpr (isOptional<T>) {
            return value ? encode(*value) : "null";
        } else if constexpr (isA<std::map, T>) {
            JsonText object;
            for (const auto& [key, member] : value) {
                object.add(key, member);
            }
            return object.str();
        } else if constexpr (HasFields<T>) {
            return of(value).str();
        } else {
            std::string items;
            for (const auto& item : value) {
                items += (items.empty() ? "" : ",") + encode(item);
            }
            return "[" + items + "]";
        }
    }

    static std::string encodeNumber(double value);
    void addStored(std::string_view key, const std::string& json, Stored stored);
    JsonText& addRaw(std::string_view key, const std::string& json);

    std::string members_;
};

/// The shortest text that reads back as the same number, whatever the locale.
std::string exactText(double value);

} // namespace paceline
