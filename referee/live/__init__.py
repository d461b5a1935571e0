"""What is under way and not yet an event, which several screens share.

Locks are always taken in this order, and never the other way round:

1. `Session.writing`, which is the turn among this program's threads and then the file's lock.
   It is the only one that may take long to get, and only a writer asks for it.
2. A `ServedSession`'s lock, held for a tap or while a snapshot is taken.
3. A `Feed`'s lock, held while a page is drawn.
4. A `Walkthrough`'s own lock.
5. The lock inside a `Session`, held just while it reads or replaces its file.

A reader takes a `Snapshot`, and so never waits for the first.
"""
