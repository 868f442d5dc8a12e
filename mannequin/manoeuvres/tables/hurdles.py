"""Stepping over a hurdle. x is from its near edge."""

from mannequin.manoeuvres.sketches import sketch_of

HEIGHT, DEPTH = 0.49, 0.3  # m: of the hurdle of HIGH; of both. That of LOW has no height.

LOW = sketch_of("""
time                24   18   19   15   20   20   24   20   20   18   17   21   33
hips.x             -58  -54  -45  -35  -26  -14    7   25   38   45   49   51
hips.y               3    4    1   -3   -6   -5   -2    2    6    7    6    4
hips.z              90   89   87   89   89   87   84   85   89   90   90   90
hips.roll            1    1    0    0    0    1    1    1    0   -1   -1    0
hips.pitch           2    3    3    3    2    2    3    4    4    2    2    2
hips.yaw             0    2    2    0   -2   -5   -8   -6   -4   -2    0    0
spine.flex           3    4    4    4    5    5    4    4    4    4    3    2
spine.bend           0    0    0    0   -1   -1    0    0    1    1    1    0
spine.twist          0   -2   -2    0    2    5    7    6    4    2    0    0
head.nod             8   14   18   20   20   18   14    8    2    4    6    4
left.foot.x          <    <    <    <   -9   53    >    >    >    >    >    >
left.foot.out        <    <    <    <   12   13    >    >    >    >    >    >
left.foot.z          <    <    <    <   11   11    >    >    >    >    >    >
left.foot.turn       <    <    <    <    5    5    >    >    >    >    >    >
left.foot.pitch      <    <    <   25   20   -5    5    >    >    >    >    >
left.knee.out        0    0    0    0    0    0    0    0    0    0    0    0
right.foot.x         <  -29  -10    <    <    <    <    <   -8   22   52    >
right.foot.out       <   11   10    <    <    <    <    <   11   11   11    >
right.foot.z         <    2    _    <    <    <    <    <   13   14   10    >
right.foot.turn      <    6    8    <    <    <    <    <    8    7    6    >
right.foot.pitch     <    2    _    <    <    <   16   44   66   40   12    >
right.knee.out       0    0    0    0    0    0    0    0    0    0    0    0
left.arm.flex        0    6    8    2   -6  -10  -10   -5    4    8    6    2
left.arm.out         9    9   10   11   12   13   13   13   13   12   11    9
left.elbow          14   17   20   20   20   20   20   20   24   24   20   15
right.arm.flex       0   -5   -6    0    8   14   15   10    2   -4   -4    0
right.arm.out        9    9   10   11   12   13   13   13   13   12   11    9
right.elbow         14   15   16   20   26   30   30   26   22   20   18   15
""")

HIGH = sketch_of("""
time                25   19   21   23   38   32   27   11   29   28   26   30   36
hips.x             -57  -54  -46  -37  -27  -15    7   15   35   43   48   52
hips.y               3    4    1   -4   -7   -5   -2    0    2    2    4    3
hips.z              91   90   89   90   92   89   88   95   95   96   94   90
hips.roll            1    1   -1    0    8    6   -7  -13  -24  -23  -13   -4
hips.pitch           1    2    1    1   -7   -2    7   14   22   13    3    1
hips.yaw             0    2    2   -4   -9  -20  -31  -30  -23   -9   -1    0
spine.flex           3    4    5    6   14   18   10   10    4    7    8    3
spine.bend           0    0    0    0   -4   -4    1    1    7    7    4    0
spine.twist          0   -2   -2    4    6   12   18   18   14    6    0    0
head.nod             8   14   18   20   20   18   14    8    2    4    6    4
left.foot.x          <    <    <    <   -5   54    >    >    >    >    >    >
left.foot.out        <    <    <    <   17   15    >    >    >    >    >    >
left.foot.z          <    <    <    <   51   51    >    >    >    >    >    >
left.foot.turn       <    <    <    <    4    4    >    >    >    >    >    >
left.foot.pitch      <    <    <   24   22    6   25    >    >    >    >    >
left.knee.out        0    0    0    0    5    5    0    0    0    0    0    0
right.foot.x         <  -39  -26    <    <    <    <    <  -45    4   50    >
right.foot.out       <   12   13    <    <    <    <    <    6   11   13    >
right.foot.z         <    2    _    <    <    <    <    <   39   53   44    >
right.foot.turn      <   16   28    <    <    <    <    <   17   13    5    >
right.foot.pitch     <    2    _    <    <    <   18   44  107   76   34    >
right.knee.out       0    0    0    0    0    0    0    7   17   17    5   -2
left.arm.flex        0    6    8    4   -8  -13  -12   -5   15   20   10    2
left.arm.out         9   10   12   18   28   34   34   32   32   30   20   11
left.elbow          14   18   22   26   32   34   32   32   38   38   28   16
right.arm.flex       0   -5   -6    4   22   32   32   24    5   -8   -6    0
right.arm.out        9   10   12   16   24   28   31   31   38   40   28   12
right.elbow         14   15   18   26   42   46   42   38   34   32   26   16
""")
