// Drops bodies of many shapes on a triangle mesh, and probes the scene with rays and sweeps.
#include <btBulletDynamicsCommon.h>

#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "suite.h"

namespace {

btVector3 read_vector(std::istream &in) {
  btScalar x, y, z;
  in >> x >> y >> z;
  return {x, y, z};
}

btTransform make_translation(const btVector3 &origin) {
  return btTransform(btQuaternion::getIdentity(), origin);
}

void add_vector(const btVector3 &vector) {
  for (int axis = 0; axis < 3; axis++)
    suite_add_double(vector[axis]);
}

class Scene {
public:
  ~Scene() {
    for (const auto &body : bodies_)
      world_.removeRigidBody(body.get());
  }

  void execute_command(const std::string &command, std::istream &in) {
    const btVector3 first = read_vector(in), second = read_vector(in);
    if (command == "triangle")
      mesh_.addTriangle(first, second, read_vector(in));
    else if (command == "ground")
      add_body(create_shape<btBvhTriangleMeshShape>(&mesh_, true), 0, first);
    else if (command == "step")
      step_simulation(first);
    else if (command == "ray")
      cast_ray(first, second);
    else if (command == "sweep")
      sweep_capsule(first, second);
    else
      add_body(make_shape(command, second), 1, first);
  }

private:
  template <typename Shape, typename... Arguments>
  Shape *create_shape(Arguments... arguments) {
    shapes_.push_back(std::make_unique<Shape>(arguments...));
    return static_cast<Shape *>(shapes_.back().get());
  }

  btCollisionShape *make_shape(const std::string &name, const btVector3 &size) {
    if (name == "box")
      return create_shape<btBoxShape>(size);
    if (name == "sphere")
      return create_shape<btSphereShape>(size.x());
    if (name == "capsule")
      return create_shape<btCapsuleShape>(size.x(), size.y());
    if (name == "cylinder")
      return create_shape<btCylinderShape>(size);
    if (name == "cone")
      return create_shape<btConeShape>(size.x(), 2 * size.y());
    if (name != "hammer")
      suite_fail("unknown command", name.c_str());
    auto *hammer = create_shape<btCompoundShape>();
    hammer->addChildShape(make_translation({0, size.y(), 0}), make_shape("box", size / 2));
    hammer->addChildShape(make_translation({0, 0, 0}), make_shape("capsule", size / 2));
    return hammer;
  }

  void add_body(btCollisionShape *shape, btScalar mass, const btVector3 &origin) {
    btVector3 inertia(0, 0, 0);
    if (mass > 0)
      shape->calculateLocalInertia(mass, inertia);
    motions_.push_back(std::make_unique<btDefaultMotionState>(make_translation(origin)));
    bodies_.push_back(std::make_unique<btRigidBody>(mass, motions_.back().get(), shape, inertia));
    world_.addRigidBody(bodies_.back().get());
  }

  void step_simulation(const btVector3 &gravity) {
    world_.setGravity(gravity);
    world_.stepSimulation(btScalar(1) / 60, 0);
    add_vector(bodies_.back()->getCenterOfMassPosition());
    suite_add(dispatcher_.getNumManifolds());
  }

  void cast_ray(const btVector3 &from, const btVector3 &to) {
    btCollisionWorld::ClosestRayResultCallback hit(from, to);
    world_.rayTest(from, to, hit);
    suite_add_double(hit.m_closestHitFraction);
  }

  void sweep_capsule(const btVector3 &from, const btVector3 &to) {
    const btCapsuleShape capsule(0.3, 1);
    btCollisionWorld::ClosestConvexResultCallback hit(from, to);
    world_.convexSweepTest(&capsule, make_translation(from), make_translation(to), hit);
    suite_add_double(hit.m_closestHitFraction);
  }

  btTriangleMesh mesh_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btMotionState>> motions_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

}  // namespace

// Each command is a word and two vectors; a triangle has three.
static void run_job(const suite_job *job) {
  Scene scene;
  std::istringstream in(job->data);
  for (std::string command; in >> command;)
    scene.execute_command(command, in);
}

int main(int argc, char **argv) { return suite_main(argc, argv); }
