#include "core/support/number_text.h"

#include <QCoreApplication>
#include <QLocale>

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

/// The default locale, but with thousands separators.
QLocale groupingLocale() {
    QLocale locale;
    locale.setNumberOptions(QLocale::DefaultNumberOptions);
    return locale;
}

/// Handles the values that are unknown or not finite, and leaves all others to `format`.
template <typename Format>
QString figureText(Figure value, const Format& format) {
    if (!value) {
        return QStringLiteral("–");
    }
    if (std::isfinite(*value)) {
        return format(*value);
    }
    return std::isnan(*value) ? "NaN" : QString::number(*value);
}

} // namespace

QString countText(Figure value) {
    return figureText(value, [](double count) { return groupingLocale().toString(count, 'f', 0); });
}

QString valueText(Figure value) {
    return figureText(value, [](double number) {
        const double magnitude = std::abs(number);
        const bool isTiny = magnitude != 0 && magnitude < 1e-4;
        const bool isHuge = magnitude >= 1e7;
        if (isTiny || isHuge) {
            return QLocale().toString(number, 'e', 2);
        }
        int decimals = 0;
        if (magnitude != 0) {
            const int exponent = static_cast<int>(std::floor(std::log10(magnitude)));
            decimals = std::max(0, 2 - exponent);
        }
        return groupingLocale().toString(number, 'f', decimals);
    });
}

QString percentText(Figure fraction, int decimals) {
    return figureText(fraction, [&](double number) {
        return QCoreApplication::translate("Units", "%1%").arg(QLocale().toString(100 * number, 'f', decimals));
    });
}

QString durationText(Figure seconds) {
    return figureText(seconds, [](double exact) {
        const auto twoDigits = [](qint64 number) { return QString::number(number).rightJustified(2, '0'); };
        const qint64 wholeSeconds = std::llround(exact);
        const qint64 minutes = wholeSeconds / 60;
        if (minutes < 1) {
            const int decimals = exact < 10 ? 1 : 0;
            return QCoreApplication::translate("Units", "%1 s").arg(QLocale().toString(exact, 'f', decimals));
        }
        if (minutes < 60) {
            return QCoreApplication::translate("Units", "%1 min %2 s").arg(minutes).arg(twoDigits(wholeSeconds % 60));
        }
        return QCoreApplication::translate("Units", "%1 h %2 min").arg(minutes / 60).arg(twoDigits(minutes % 60));
    });
}

QString bytesText(Figure bytes) {
    return figureText(bytes, [](double count) {
        const int decimals = count < 1e9 ? 0 : 1;
        return QLocale().formattedDataSize(std::llround(count), decimals, QLocale::DataSizeSIFormat);
    });
}

QString tickText(double value) {
    const double magnitude = std::abs(value);
    const bool isTiny = magnitude != 0 && magnitude < 1e-3;
    const bool isHuge = magnitude >= 1e9;
    if (isTiny || isHuge) {
        return QString::number(value, 'e', 2).replace(".00e", "e").replace("e-0", "e-").replace("e+0", "e");
    }
    // A suffix is used only where it leaves at most one decimal for k, or two for M.
    if (magnitude >= 1e3 && std::fmod(magnitude, 100) == 0) {
        if (magnitude >= 1e6 && std::fmod(magnitude, 1e4) == 0) {
            return QLocale().toString(value / 1e6, 'g', 8) + "M";
        }
        return QLocale().toString(value / 1e3, 'g', 8) + "k";
    }
    return groupingLocale().toString(value, 'g', 9);
}

} // namespace paceline
