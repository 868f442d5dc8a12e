"""A standing jump. x is from the first stance up to the take-off, from midway at the tuck, and from
the last stance after that. The flight's two times are only in proportion."""

from mannequin.manoeuvres.sketches import sketch_of

LENGTHS = (0.6, 1.4)  # m from stance to stance, of SHORT and of LONG

SHORT = sketch_of("""
time                24   29   14   18   16   17   18   23   42
hips.x               1   -6    1   19    0  -17   -9   -6
hips.z              89   74   77   90   89   82   72   80
hips.pitch           1   25   26   12   11   12   22   16
spine.flex           0   14    9    2    8   14   16   10
head.nod             6  -12  -14   -4    2    2   -8   -6
foot.x               <    <    <    <    9    >    >    >
foot.out             <    <    <    <   11    >    >    >
foot.z               <    <    <    <    7    >    >    >
foot.turn            <    <    <    <    5    >    >    >
foot.pitch           <    <    <   42   22    >    >    >
knee.out             0    2    2    0    2    2    4    2
arm.flex            18  -32   -8   44   55   38   36   24
arm.out             12   16   18   16   16   18   18   16
elbow               25   12   16   35   35   30   30   30
""")

LONG = sketch_of("""
time                31   36   15   23   18   24   21   31   56
hips.x               0  -13    2   45   -1  -41  -18  -10
hips.z              89   68   72   81   81   70   59   71
hips.pitch           2   43   47   33   16   18   35   27
spine.flex          -1   23   17    5   14   21   25   15
head.nod             2  -28  -30  -16   -6   -6  -20  -14
foot.x               <    <    <    <    3    >    >    >
foot.out             <    <    <    <   11    >    >    >
foot.z               <    <    <    <    4    >    >    >
foot.turn            <    <    <    <    5    >    >    >
foot.pitch           <    <    <   63   29    >    >    >
knee.out             0    2    2    0    2    2    4    2
arm.flex            44  -48  -11   96  110   60   62   44
arm.out             12   16   18   16   16   18   18   16
elbow               25   12   16   35   35   30   30   30
""")
