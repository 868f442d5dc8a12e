"""From standing to all fours: the left foot steps back, the hands go down, the right foot follows,
and the knees sink. x is from the stance, and a hand's z from where it will lie."""

from mannequin.manoeuvres.sketches import sketch_of

DOWN = sketch_of("""
time                28   24   25   41   33   18   23   24   32
hips.x              -3   -6   -8   -7    8   12    8    4
hips.y              -3   -5   -4   -3   -2    0    2    1
hips.z              90   86   77   63   56   56   58   55
hips.roll            0    0    1    2    5    4    2    1
hips.pitch           4   13   27   45   57   61   67   68
hips.yaw             0    0   -1   -1    0   -1    0    0
spine.flex           4   10   19   36   46   46   43   39
spine.bend           0    0    0   -1   -2   -1   -1   -1
spine.twist          0    0    1    1    4    4    2    1
head.nod             8   10    4  -12  -26  -30  -34  -36
left.foot.x          <  -18    >    >    >    >    >    >
left.foot.out        <   11    >    >    >    >    >    >
left.foot.z          <    3    >    >    >    >    >    >
left.foot.turn       <    3    >    >    >    >    >    >
left.foot.pitch      <   35   54   66   71   72   72   78
left.knee.out        0    0    0    0    0    0    0    0
right.foot.x         <    <    <    <    <    <  -11    >
right.foot.out       <    <    <    <    <    <   11    >
right.foot.z         <    <    <    <    <    <    3    >
right.foot.turn      <    <    <    <    <    <    2    >
right.foot.pitch     <    <    <    <   25   29   58   70
right.knee.out      -1   -1    0    3    3    5    3    0
left.arm.flex        4   18   38   72  100    <    <    <
left.arm.out         9   11   13   14   12    <    <    <
left.elbow          14   22   28   30   30    <    <    <
right.arm.flex       4   18   38   70   90    <    <    <
right.arm.out        9   12   16   21   18    <    <    <
right.elbow         14   22   28   30   30    <    <    <
left.hand.z         15    <    <    <    4    >    >    >
left.hand.placed     <    <    <   41    >    >    >    >
right.hand.z        13    <    <    <    >    >    >    >
right.hand.placed    <    <    <   41    >    >    >    >
""")
