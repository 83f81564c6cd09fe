"""Amounts of money. They are decimals throughout, and are rounded once, on a statement's line."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from babel.numbers import get_currency_precision, is_currency
from msgspec import Struct

from annotation.models import Rate, RateUnit
from workspace.errors import Refused

HOUR_MS = 3_600_000
LARGEST = Decimal(999_999_999)
FINEST = Decimal("0.0001")


class Money(Struct, frozen=True):
    amount: Decimal
    currency: str

    def __str__(self) -> str:
        return f"{self.amount:,f} {self.currency}".replace("-", "−")


def checked(amount: Decimal, currency: str, *, least: Decimal = Decimal(0)) -> Money:
    if not is_currency(code := currency.strip().upper()):
        raise Refused("A currency is a three-letter code, such as USD, EUR or JPY.", field="currency")
    if not (amount.is_finite() and least <= amount <= LARGEST and amount == amount.quantize(FINEST)):
        raise Refused(
            f"An amount is from {least:,} to {LARGEST:,}, with at most four decimals.", field="amount"
        )
    return as_given(amount or Decimal(0), code)


def rounded(amount: Decimal, currency: str) -> Money:
    """To the currency's smallest coin, with halves rounded up."""
    coin = Decimal(1).scaleb(-get_currency_precision(currency))
    return Money(amount.quantize(coin, ROUND_HALF_UP), currency)


def as_given(amount: Decimal, currency: str) -> Money:
    """With the currency's decimals, and more only where a rate is finer than a coin."""
    coins = rounded(amount, currency)
    return coins if coins.amount == amount else Money(amount.normalize(), currency)


def cost(rate: Rate, labels: int, media_ms: int, active_ms: int) -> Decimal:
    if rate.unit == RateUnit.LABEL:
        return rate.amount * labels
    return rate.amount * (media_ms if rate.unit == RateUnit.MEDIA_HOUR else active_ms) / HOUR_MS


def totals(amounts: Iterable[Money | None]) -> list[Money]:
    """One for each currency. Nothing is ever converted."""
    sums: defaultdict[str, Decimal] = defaultdict(Decimal)
    for each in filter(None, amounts):
        sums[each.currency] += each.amount
    return [Money(amount, currency) for currency, amount in sorted(sums.items())]
