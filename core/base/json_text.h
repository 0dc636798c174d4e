#pragma once

#include "core/base/message.h"

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace paceline {

/// Writes one JSON object. For the engine, which builds on hosts that have no JSON library.
class JsonText {
public:
    JsonText& add(std::string_view key, std::string_view value) { return addRaw(key, quoted(value)); }
    JsonText& add(std::string_view key, const JsonText& value) { return addRaw(key, value.str()); }
    JsonText& add(std::string_view key, const Message& value);
    /// Of numbers, texts or objects.
    template <typename Item>
    JsonText& addList(std::string_view key, const std::vector<Item>& items) {
        std::string list;
        for (const Item& item : items) {
            list.append(list.empty() ? "" : ",").append(JsonText().add({}, item).members_, std::size(R"("":)") - 1);
        }
        return addRaw(key, "[" + list + "]");
    }
    /// A value that isn't finite becomes null.
    JsonText& add(std::string_view key, double value);
    template <std::integral T>
    JsonText& add(std::string_view key, T value) {
        if constexpr (std::same_as<T, bool>) {
            return addRaw(key, value ? "true" : "false");
        } else {
            return addRaw(key, std::to_string(value));
        }
    }

    [[nodiscard]] std::string str() const { return "{" + members_ + "}"; }
    static std::string quoted(std::string_view text);

private:
    JsonText& addRaw(std::string_view key, const std::string& json);

    std::string members_;
};

/// The shortest text that reads back as the same number, whatever the locale.
std::string exactText(double value);

} // namespace paceline
