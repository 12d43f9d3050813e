"""The GM's screen, in a browser."""

import gc
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import click

from inkledger.discovery import campaigns_in, discover
from inkledger.storage import without_passwords
from inkledger_cli.language.params import leaf
from inkledger_cli.output.console import Console
from inkledger_cli.output.quoting import shell_word

if TYPE_CHECKING:
    from inkledger_cli.web.site import Addresses


@leaf("serve --share", scriptable=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port to listen on, now and later. 0 takes any free one, this once.",
)
@click.option("--share", is_flag=True, help="Offer the players' pages on the local network.")
@click.option("--share-gm", is_flag=True, help="Offer the GM's pages there too, as for a tablet.")
@click.option("--seats", is_flag=True, help="Give each player a page for their own moves.")
@click.option(
    "--address", metavar="IP", help="Share them on this one of the machine's IPv4 addresses."
)
@click.option("--public-url", metavar="URL", help="The https address of a proxy for the players.")
def serve(
    console: Console,
    port: int | None,
    share: bool,
    share_gm: bool,
    seats: bool,
    address: str | None,
    public_url: str | None,
    as_json: bool,
) -> None:
    """Open the GM's screen and the players' view, until Ctrl-C.

    In a folder with no campaign, it offers to start one. Each address holds its own key, and stays
    the same until `keys replace`. Unless it is shared, only this machine can connect.
    """
    if address and not (share or share_gm):
        raise click.UsageError("--address goes with --share.", click.get_current_context())
    from inkledger_cli.web.server import network
    from inkledger_cli.web.site import Site

    location = console.named or (discover(among_copies=True) if campaigns_in(".") else None)
    shared = network.addresses_to_share(address) if share or share_gm else {}
    public = None if public_url is None else network.read_public_url(public_url)

    def announce(addresses: "Addresses") -> None:
        gc.freeze()  # what is loaded by now stays, so no collection need look through it
        gc.enable()
        console.show(addresses, as_json, lambda at: _lines(at, bool(location)), paged=False)
        if addresses.shared and not as_json:
            console.write(network.code_text(addresses.players))
        console.flush()

    flags = {"--share": share, "--share-gm": share_gm, "--seats": seats}
    values = {"--port": port, "--address": address, "--public-url": public}
    command = _command_line(console.chosen, flags, values)
    reach = network.Reach(0, shared, share_gm, public, seats, command)
    Site(reach, console.warn).serve(location, port, announce)


def _command_line(
    campaign: str | None, flags: Mapping[str, bool], values: Mapping[str, object]
) -> str:
    words = ["inkledger", *(("-c", without_passwords(campaign)) if campaign else ()), "serve"]
    words += [f"{option}={value}" for option, value in values.items() if value is not None]
    words += [flag for flag, is_on in flags.items() if is_on]
    return " ".join(map(shell_word, words))


def _lines(addresses: "Addresses", founded: bool) -> Iterator[str]:
    yield addresses.gm
    if founded:
        yield "That is the GM's screen, secrets and all. Ctrl-C closes it."
    else:
        yield "There is no campaign here yet. Open that address to start one. Ctrl-C closes it."
    if addresses.gm_shared:
        yield f"The GM's screen on this network: {addresses.gm_shared}"
    yield f"The players' view: {addresses.players}"
    for player, address in (addresses.seats or {}).items():
        yield f"{player}'s seat: {address}"
    if addresses.seats:
        yield "Each seat's QR code is on the GM's screen, under Players' view."
    elif addresses.seats is not None:
        yield "No seat is open: a toon needs a player. See Players' view on the GM's screen."
    if addresses.others:
        others = ", ".join(addresses.others)
        yield f"If phones cannot connect, Players' view has codes for {others} too."
    if not addresses.shared:
        yield "Only this machine can connect. For a TV or phones, add --share."
    elif addresses.players.startswith("http:"):
        yield "It is not encrypted, so share it only on a network that you trust."


@leaf("keys replace", scriptable=False)
def replace_keys(console: Console, as_json: bool) -> None:
    """Give the GM's screen, the players' view and every seat a new address.

    The old ones stop working at once, even on a screen that is running.
    """
    from inkledger_cli.web.server.keys import Keys, kept_keys
    from inkledger_cli.web.server.network import LOOPBACK, Reach
    from inkledger_cli.web.server.private import folder_for

    keys = kept_keys(folder_for(console.campaign.store)).change(Keys.replaced)
    console.landed = True
    gm = f"{Reach(keys.port).at(LOOPBACK)}/{keys.gm}/" if keys.port else None
    lines = [
        "The keys are replaced, and the old addresses no longer work.",
        f"The GM's screen is now {gm}" if gm else "`serve` prints the new ones.",
    ]
    console.show({"gm": gm}, as_json, lambda _: lines, paged=False)
