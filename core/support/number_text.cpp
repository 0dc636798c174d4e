#include "core/support/number_text.h"

#include <QCoreApplication>
#include <QLocale>

#include <cmath>

namespace paceline {
namespace {

QLocale groupingLocale() {
    QLocale locale;
    locale.setNumberOptions(QLocale::DefaultNumberOptions);
    return locale;
}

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
        const double size = std::abs(number);
        if (size != 0 && (size < 1e-4 || size >= 1e7)) {
            return QLocale().toString(number, 'e', 2);
        }
        const int decimals = size == 0 ? 0 : std::max(0, 2 - static_cast<int>(std::floor(std::log10(size))));
        return groupingLocale().toString(number, 'f', decimals);
    });
}

QString percentText(Figure fraction, int decimals) {
    return figureText(fraction, [&](double part) {
        return QCoreApplication::translate("Units", "%1%").arg(QLocale().toString(100 * part, 'f', decimals));
    });
}

QString durationText(Figure seconds) {
    return figureText(seconds, [](double exact) {
        const qint64 whole = std::llround(exact);
        if (whole < 60) {
            return QCoreApplication::translate("Units", "%1 s").arg(QLocale().toString(exact, 'f', exact < 10 ? 1 : 0));
        }
        const qint64 parts = whole < 3600 ? whole : whole / 60;
        const QString pattern = whole < 3600 ? QCoreApplication::translate("Units", "%1 min %2 s")
                                             : QCoreApplication::translate("Units", "%1 h %2 min");
        return pattern.arg(parts / 60).arg(parts % 60, 2, 10, QChar('0'));
    });
}

QString bytesText(Figure bytes) {
    return figureText(bytes, [](double count) {
        return QLocale().formattedDataSize(std::llround(count), count < 1e9 ? 0 : 1, QLocale::DataSizeSIFormat);
    });
}

QString tickText(double value) {
    const double size = std::abs(value);
    if (size >= 1e9 || (size != 0 && size < 1e-3)) {
        return QString::number(value, 'e', 2).replace(".00e", "e").replace("e-0", "e-").replace("e+0", "e");
    }
    if (size >= 1e3 && std::fmod(size, 100) == 0) {
        const bool millions = size >= 1e6 && std::fmod(size, 1e4) == 0;
        return QLocale().toString(value / (millions ? 1e6 : 1e3), 'g', 8) + (millions ? "M" : "k");
    }
    return groupingLocale().toString(value, 'g', 9);
}

} // namespace paceline
