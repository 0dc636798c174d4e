#include "core/base/message.h"

namespace paceline {

std::string Message::filledInto(const std::string& pattern) const {
    std::string filled;
    for (size_t index = 0; index < pattern.size(); ++index) {
        const char next = index + 1 < pattern.size() ? pattern[index + 1] : '\0';
        const bool isPlaceholder = pattern[index] == '%' && next >= '1' && next <= '9';
        const auto argument = static_cast<size_t>(next - '1');
        if (isPlaceholder && argument < args.size()) {
            filled += args[argument];
            ++index;
        } else {
            filled += pattern[index];
        }
    }
    return filled;
}

Message message(const char* code, const char* text) {
    return {code, text, {}};
}

} // namespace paceline
