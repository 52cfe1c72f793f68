"""A class at once, on loopback. The simulated users share the machine with the server."""

import asyncio
import random
import time

import numpy as np
import psutil

from benchmarks.client import Client
from benchmarks.datasets import csv_file, factor_table
from benchmarks.measuring import heading, row, tutorial_server, wait_until_idle
from pca_engine.samples import PUBLIC
from tests.browser.driver import Server

SECONDS = 40
PAGES = ["", "variables", "variance", "3d", "components", "outliers", "export"]


async def student(server, number, until, roaming):
    """Every 2 to 4 s changes an axis or, if `roaming`, half the time goes to another page."""
    chance, times = random.Random(number), []
    await asyncio.sleep(chance.uniform(0, 5))
    async with Client(server, sample=list(PUBLIC)[number % len(PUBLIC)]) as client:
        await client.rerun(page="biplot")
        while not until():
            await asyncio.sleep(chance.uniform(2, 4))
            if client.page != "biplot":
                times.append(await client.rerun(page="biplot"))
            elif roaming and chance.random() < 0.5:
                times.append(await client.rerun(page=chance.choice(PAGES)))
            else:
                times.append(await client.choose("y-en", f"PC{chance.choice((2, 3, 4))}"))
    return times, client.faults


async def classroom(server, users, roaming=False, until=None):
    end = time.monotonic() + SECONDS
    until = until or (lambda: time.monotonic() > end)
    found = await asyncio.gather(*(student(server, n, until, roaming) for n in range(users)))
    times = np.concatenate([own for own, _ in found])
    return 1000 * np.quantile(times, 0.95), len(times), sum(faults for _, faults in found)


async def warm(server):
    async with Client(server, sample="iris") as client:
        await client.rerun(page="biplot")


def told(result):
    return "p95 {:.0f} ms over {} clicks; errors: {}".format(*result)


async def compare_at_once(server, users):
    ready = asyncio.Barrier(users)

    async def press():
        async with Client(server, sample="digits") as client:
            await client.rerun(page="compare")
            await ready.wait()
            taken = await client.press("compare")
            assert (client.charts, client.faults) == (3, 0)
            return taken

    slowest = max(await asyncio.gather(*(press() for _ in range(users))))
    return f"all served in {slowest:.1f} s; UMAP jobs: {server.log.count('Queued a umap job')}"


async def beside_a_large_job(server):
    async with Client(server) as heavy:
        await heavy.rerun()
        await heavy.upload(csv_file("70000x784").read_bytes())
        await heavy.rerun(page="compare")
        job = asyncio.create_task(heavy.press("compare"))
        result = await classroom(server, 30, True, job.done)
        assert (heavy.charts, heavy.faults) == (3, 0)
        return f"{told(result)}; the job took {job.result():.0f} s"


async def come_and_go(server):
    memory, marks = psutil.Process(server.process.pid).memory_info, []
    for cycle in range(1, 301):
        async with Client(server) as client:
            await client.rerun()
            await client.upload(factor_table(5_000, 20, seed=cycle).to_csv(index=False).encode())
            for page in ("biplot", "outliers"):
                await client.rerun(page=page)
            assert client.faults == 0
        if cycle % 50 == 0:
            marks.append(f"{memory().rss / 1e6:.0f}")
    return f"MB after every 50: {', '.join(marks)}"


def main(_shapes):
    heading("Load", "scenario", "result")
    with tutorial_server() as server:
        asyncio.run(warm(server))
        theirs = asyncio.run(classroom(server, 30))
    row("tutorial app, 30 users changing an axis", told(theirs))
    with Server() as server:
        wait_until_idle(server)
        asyncio.run(warm(server))
        ours = asyncio.run(classroom(server, 30))
        row("30 users changing an axis", f"{told(ours)}; {theirs[0] / ours[0]:.1f}× better")
        for users in (30, 100):
            row(
                f"{users} users, also changing pages",
                told(asyncio.run(classroom(server, users, True))),
            )
        row("30 users press Compare on the digits", asyncio.run(compare_at_once(server, 30)))
        row("30 users while one embeds 70,000 rows", asyncio.run(beside_a_large_job(server)))
    with Server(PCA_LEAVE_SECONDS="2") as server:
        wait_until_idle(server)
        row("300 cycles of upload, analyse and leave", asyncio.run(come_and_go(server)))
